import { isObject } from '../../util/json.js';
import { KNOWN_TOKEN } from '../../util/known-token.js';

export const REDACTED = '[redacted]';

const PASSWORD = 'pass(?:word|wd|phrase|code)s?|pwd';
const SECRET_NAME = `(?:${PASSWORD}|secrets?|token|(?:api|access|private|secret|account|signing|license)[-_ ]?key|authorization|cookies?|credentials?)`;
const AGAIN = '(?:[-_]?(?:confirm\\w{0,8}|again|repeat|\\d))?';
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|(?:^|[-_])(?:pass|auth|pin|otp|cvv|cvc))${AGAIN}$`, 'i');
const SECRET_FLAG = new RegExp(`^--[\\w-]{0,20}${SECRET_NAME}$`, 'i');
const SECRET_NUMBER_FIELD = new RegExp(`(?:${PASSWORD}|(?:^|[-_])(?:pass|pin|otp|cvv|cvc))$`, 'i');
const SCHEME = '(?:Bearer|Basic|Token|Bot|ApiKey) ';

/** Most text has none of these, and costs one scan. */
const HINT =
  /pass|pwd|secret|token|key|auth|cookie|credential|bearer|basic|sig|code=|:\/\/[^\s/:]{0,200}:|curl|mysql|mariadb|login|redis|hook|telegram|[srp]k[-_]|gh._|_pat|glpat|xox|npm_|hf_|pypi-|zg_|whsec|akia|asia|aiza|ya29|eyj|sg\./i;

/** What comes right before a secret. After `name=`, a space begins a command and no secret. */
const LABELS = [
  /\b(?:bearer|basic|authorization: ?(?:token|bot|apikey)) (?=[a-z]{0,64}[^a-z\s.,;:!?'")-]|[a-z]{20})/gi,
  /\b(?:Bearer|Basic) (?=[A-Za-z]{0,64}[a-z][A-Z])/g,
  new RegExp(
    `${SECRET_NAME}${AGAIN}(?:\\\\?["']|\\*\\*)?(?::\\{"value")?(?:=(?!=)| {1,8}(?:=>?|:=) {1,8}| ?:(?:\\*\\*)?[ \\t]{0,8})(?!\\\\?["']?${SCHEME})`,
    'gi',
  ),
  new RegExp(
    `(?:${PASSWORD}) is:? (?!(?:not|now|in\\w+|required|wrong|correct|expired|too|the|an?|set|\\w+ed)[.,;:!?"')]{0,3}(?!\\S))`,
    'gi',
  ),
  new RegExp(`${SECRET_NAME} is:? (?=\\S{0,64}\\d)`, 'gi'),
  new RegExp(`(?:--[\\w-]{0,20}|aws_(?:secret_|session_))${SECRET_NAME}(?: |\\\\\\n|",){1,20}(?![- ])`, 'gi'),
  /[A-Z]_(?:KEY|KEY_BASE|PASS|PAT|AUTH)=/g,
  /[?&](?:key|sig|auth|code|pass|[\w-]{0,20}signature)=/gi,
  /\bcurl\b(?:(?!curl )[^\n;|]){0,500}? (?:-u ?|--user[ =])["']?[^\s:;&|]{0,200}:/g,
  /\b(?:(?:mysql\w{0,8}|mariadb)\b[^\n;|&]{0,200}? -p|(?:sshpass|docker login)\b[^\n;|&]{0,200}? -p ?|redis-cli\b[^\n;|&]{0,200}? -a )/g,
  /hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot(?=\d)/g,
];

const QUOTED = /(\\"|"|')([^\n]{1,4000}?)\1|(\\?["'])?/y;
/** One word that no shell splits or expands into a command. A variable's name is no secret. */
const WORD =
  /(?!\$|\[redacted\])(?:[^\s"'`$;&|<>(),\\]|\$(?![({'"])|\\[^\snrt"']|&(?![\s&]|[\w.-]{1,40}=|$)){1,8000}(?<![.{}[]|(?<!\[redacted)\])/y;
const NO_SECRET = /^(?:true|false|null|none|undefined|\$\{?[A-Z_]+\}?|\[redacted\])$/i;

/** Whatever its label, only its password and its query can be secret. */
const WEB_ADDRESS = /^https?:\/\/[^\s/]/;

const URL_PASSWORD =
  /(:\/\/[^\s/?#:\\]{0,200}:)(?!\d{1,5}[/?#])([^\s\\"'`<>/?#]{1,500}(?=@)|[^\s\\"'`<>@]{1,500}(?=@))/g;
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)((?:(?:\s|\\[nr]){1,20}[A-Za-z0-9+/=]{16,8000}){1,200})/g;
const QUOTED_LOGIN = /(\bcurl\b[^\n]{0,500}? (?:-u ?|--user[ =])(["'])[^\s:"']{0,200}:)([^\n]{1,500}?)(?=\2)/g;
const COOKIES = /\bcookie: ?(?:[\w.-]{1,100}=[^\s;"']{0,4000}(?:; ?)?){2,100}/gi;

/** Gives what stands in a secret's place. */
type Hide = (secret: string) => string;
const hideSilently: Hide = () => REDACTED;

/** `text` without the passwords and tokens that its form or its neighbours give away. */
export function redactText(text: string): string {
  return conceal(text, hideSilently);
}

function conceal(text: string, hide: Hide): string {
  if (!HINT.test(text)) return text;
  const shaped = withoutKnownForms(text, hide).replace(COOKIES, (header) => withoutLabelled(header, /=/g, hide));
  return LABELS.reduce((rest, label) => withoutLabelled(rest, label, hide), shaped);
}

function withoutKnownForms(text: string, hide: Hide): string {
  return text
    .replace(URL_PASSWORD, (whole, user: string, password: string) =>
      NO_SECRET.test(password) ? whole : user + hide(password),
    )
    .replace(QUOTED_LOGIN, (whole, user: string, _, password: string) =>
      NO_SECRET.test(password) ? whole : user + hide(password),
    )
    .replace(KNOWN_TOKEN, (token, at: number, all: string) => {
      const after = all.slice(at + token.length, at + token.length + 2);
      const isPartOfName = /^\.[a-z]/i.test(after) || (after[0] === '@' && !all.endsWith('://', at));
      return isPartOfName ? token : hide(token);
    })
    .replace(PRIVATE_KEY, (_, begin: string, lines: string) => {
      const hidden = lines.replace(/(?<!\\)[A-Za-z0-9+/=]{16,}/g, (line) => (looksRandom(line) ? REDACTED : line));
      return begin + hidden.replace(/\[redacted\](?:(?:\s|\\[nr])+\[redacted\])+/g, REDACTED);
    });
}

/** Base64 of random bytes, and no word. */
function looksRandom(line: string): boolean {
  return line.replace(/[^A-Z]+/g, '').length * 6 >= line.length;
}

/** A URL that stays may hold a secret of its own. Such nesting is followed only so far. */
const MOST_NESTED = 4;

function withoutLabelled(text: string, label: RegExp, hide: Hide): string {
  let result = '';
  let copied = 0;
  let kept = { end: 0, nested: 0 };
  for (label.lastIndex = 0; label.test(text); ) {
    const { start, value } = valueAt(text, label.lastIndex);
    const end = start + value.length;
    if (value === '' || NO_SECRET.test(value)) continue;
    if (WEB_ADDRESS.test(value)) {
      kept = { end, nested: start < kept.end ? kept.nested + 1 : 0 };
      if (kept.nested >= MOST_NESTED) label.lastIndex = end;
    } else {
      result += text.slice(copied, start) + hide(value);
      copied = label.lastIndex = end;
    }
  }
  return result + text.slice(copied);
}

/** All that is in quotes, and else one word. */
function valueAt(text: string, at: number): { start: number; value: string } {
  QUOTED.lastIndex = at;
  const [, quote, quoted, unclosed] = QUOTED.exec(text) ?? [];
  const start = at + (quote ?? unclosed ?? '').length;
  if (quoted && !quoted.startsWith(quote ?? '')) return { start, value: quoted };
  WORD.lastIndex = start;
  return { start, value: WORD.exec(text)?.[0] ?? '' };
}

/** A copy of JSON `value` without secrets. `onRedact` is given each string that lost one. */
export function redact(value: unknown, onRedact?: (original: string) => void, field = ''): unknown {
  return concealIn(value, field, hideSilently, onRedact);
}

/** All that `redact` takes out of `value`. */
export function secretsIn(value: unknown): string[] {
  const secrets = new Set<string>();
  concealIn(value, '', (secret) => secrets.add(secret) && REDACTED);
  return [...secrets];
}

function concealIn(value: unknown, field: string, hide: Hide, onRedact?: (original: string) => void): unknown {
  if (Array.isArray(value)) {
    const isFlagged = (index: number): boolean =>
      typeof value[index - 1] === 'string' && SECRET_FLAG.test(value[index - 1]);
    return value.map((item, index) => concealIn(item, isFlagged(index) ? value[index - 1] : field, hide, onRedact));
  }
  if (isObject(value)) {
    // Headers and variables often come as a list of names and values.
    const fieldOf = (key: string): string =>
      key !== 'value' ? key : typeof value.name === 'string' ? value.name : field;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, concealIn(child, fieldOf(key), hide, onRedact)]),
    );
  }
  let clean = value;
  if (typeof value === 'number') clean = SECRET_NUMBER_FIELD.test(field) ? hide(String(value)) : value;
  else if (typeof value === 'string' && value !== '') {
    clean = SECRET_FIELD.test(field) && !WEB_ADDRESS.test(value) ? hide(value) : conceal(value, hide);
  }
  if (clean !== value) onRedact?.(String(value));
  return clean;
}
