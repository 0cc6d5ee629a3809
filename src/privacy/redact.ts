import { isObject } from '../json.js';

export const REDACTED = '[redacted]';

const SECRET_NAME =
  '(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|private|secret)[-_]?key|authorization|cookie|credential)s?';
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|^pass|^auth|^pin|^otp)$`, 'i');

// A secret never takes in `$` or a backtick at its start, so that redaction cannot hide a substitution.
const VALUE = `(?:"[^"$\`\\n]{1,500}"|'[^'\\n]{1,500}'|[^\\s"'$\`&;|<>(),][^\\s"'\`&;|<>(),]{0,4000})`;

/** Each has one group: the part that stays. */
const SECRETS = [
  /(\b(?:Bearer|Basic) )(?=[A-Za-z]*[^A-Za-z\s.,]|[a-z]+[A-Z]|[A-Z][a-z]*[A-Z])[\w.~+/=-]{8,}/g,
  new RegExp(`(${SECRET_NAME}\\\\?["']? ?(?:[:=] ?|is:? ))(?!Bearer |Basic |\\[redacted)${VALUE}`, 'gi'),
  new RegExp(`(--[\\w-]{0,20}${SECRET_NAME} +)(?!-)${VALUE}`, 'gi'),
  /([?&](?:key|sig|auth|code|[\w-]{0,20}signature)=)[^\s&#"'<>]+/gi,
  /(:\/\/[^\s/:@]{0,200}:|\s(?:-u|--user)[ =]["']?[^\s:]{1,200}:)(?<=\/\/.{0,200}:(?=[^\s/@]{1,500}@)|(?:-u|--user)[ =].{1,201})[^\s/@"']{1,500}/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g,
  /()\b(?:sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|zg_|AKIA|ASIA|AIza)(?=[\w-]{0,60}[0-9A-Z])[\w-]{16,}/g,
  /()(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{8,}\.[\w-]*/g,
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\s)[\w\s+/=:,\\]+/g,
];
const HINT =
  /pass|pwd|secret|token|key|auth|cookie|credential|bearer|basic|sig|code=|:\/\/\S{0,200}:|-u[ =s]|hook|telegram|sk[-_]|gh._|_pat_|glpat|xox|npm_|zg_|akia|asia|aiza|eyj/i;

/** `text` without the passwords and tokens that its form or its neighbours give away. */
export function redactText(text: string): string {
  if (!HINT.test(text)) return text;
  return SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${REDACTED}`), text);
}

/** A copy of JSON `value` without secrets. `onRedact` is given each string that lost one. */
export function redact(value: unknown, onRedact?: (original: string) => void, field = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => redact(item, onRedact, field));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, redact(child, onRedact, key)]));
  }
  if (typeof value !== 'string' || value === '') return value;
  const clean = SECRET_FIELD.test(field) ? REDACTED : redactText(value);
  if (clean !== value) onRedact?.(value);
  return clean;
}
