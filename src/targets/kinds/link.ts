import { matchesOf } from '../../util/matches.js';
import { ALPHANUMERIC, ANY_LETTER, trimEnd } from './text.js';

/** Something in text that reads as a URL. */
export interface Link {
  text: string;
  /** It has no scheme and no `www.`, so it may as well be a file name or code. */
  bare: boolean;
  start: number;
  end: number;
}

const HOST_CHAR = `[${ALPHANUMERIC}_%:@.\\-]`;
const AUTHORITY = `(?:\\[[0-9a-fA-F:.]{2,45}\\](?::\\d+)?|${HOST_CHAR}{1,600}(?<![.\\-])|[${ANY_LETTER}_%:@.\\-]{1,600})`;
const PATH_CHAR = `[${ALPHANUMERIC}._~%!$&'*+,;=:@/?#\\-]`;
// Letters of other scripts belong to a URL where they begin a segment or a value.
const PATH_PART = `(?![,;]https?://)${PATH_CHAR}|(?<=[/=_#?+\\-])[${ANY_LETTER}]{1,200}|\\(${PATH_CHAR}{0,200}\\)|\\[\\w{0,40}\\](?=[=\\[])`;
const PATH = `(?:[/?#](?:${PATH_PART}){0,16384})?`;
const LABEL = `[${ALPHANUMERIC}][${ALPHANUMERIC}_\\-]{0,62}`;

// `scheme://`, `scheme:`, `localhost`, `//host` and a bare host. Each starts at one character and looks back,
// which keeps the search linear.
const LINK = new RegExp(
  [
    `:(?<=([a-zA-Z][a-zA-Z0-9+]{1,20}):)//(?![.,:])(?:${AUTHORITY}|(?=/))${PATH}`,
    `:(?<=\\b([hH][tT]{2}[pP][sS]?|mailto|javascript|(?:tel|sms)(?=:\\+?\\d)|data(?=:\\w+/)):)[/\\\\]{0,9}(?![/.,;:!?])(?:${PATH_PART}){1,16384}`,
    `t(?<=(?<![\\w./@\\-])(localhos).)(?::\\d{1,5}|(?=/))${PATH}`,
    `/(?<=[("'=]()/)/(?=${LABEL}\\.)${AUTHORITY}${PATH}`,
    `\\.(?<=(?<![${ALPHANUMERIC}@/\\\\\\-]|[${ALPHANUMERIC}][._])(${LABEL})\\.)` +
      `(?:${LABEL}\\.){0,12}(?:xn--[a-z0-9-]{1,59}|(?![0-9])[${ALPHANUMERIC}]{2,63}|(?<=\\d\\.\\d{1,3}\\.\\d{1,3}\\.)\\d{1,3})` +
      `(?![${ALPHANUMERIC}]|[._\\-][${ALPHANUMERIC}]|[\\w.+\\-]{0,64}@)(?::\\d{1,5})?${PATH}`,
  ].join('|'),
  'gu',
);
const TRAILING_MARKS = `.,;:!?'*_~`;

export function* findLinks(text: string): Generator<Link> {
  for (const match of matchesOf(LINK, text)) {
    const firstLabel = match[3] ?? match[5];
    const head = match[1] ?? match[2] ?? firstLabel ?? '';
    const found = trimEnd(head + match[0], TRAILING_MARKS);
    const start = match.index - head.length;
    const bare = firstLabel !== undefined && firstLabel.toLowerCase() !== 'www';
    yield { text: found, bare, start, end: start + found.length };
  }
}
