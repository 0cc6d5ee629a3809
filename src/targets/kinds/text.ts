import { decodeHTMLStrict } from 'entities/decode';
import { matchesOf } from '../../util/matches.js';

/**
 * Character classes for finding values. A value ends where these scripts meet another, since Chinese,
 * Thai or Korean run straight up to an address with no space between.
 */
export const ALPHANUMERIC = 'A-Za-z0-9\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u024F\\u0300-\\u052F\\u1E00-\\u1EFF';
export const ANY_LETTER = '\\p{L}\\p{N}\\p{M}';
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u30FC\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';

const ESCAPE = /\\(?:u([0-9a-fA-F]{4})|([nrt])|([!-/:-@[-`{-~]))/g;

/** Text as a reader sees it: HTML entities and JSON or Markdown escapes decoded, invisible characters gone. */
export function readable(text: string): string {
  const unescaped = text.replace(ESCAPE, (_, code?: string, space?: string, mark?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : space ? '\n' : (mark ?? ''),
  );
  return decodeHTMLStrict(unescaped)
    .replace(/\p{Cf}/gu, '')
    .normalize('NFC');
}

const QUOTED =
  /(?<![A-Za-z0-9])(["'`])([^"'`\n]{1,300})\1(?![A-Za-z0-9])|[“„‘«「『《]([^“„‘«「『《”’»」』》\n]{1,300})[”“’»」』》]/g;

/** What stands between quotation marks on one line. */
export function* findQuoted(text: string): Generator<string> {
  for (const [, , plain, typographic] of matchesOf(QUOTED, text)) yield (plain ?? typographic ?? '').trim();
}

/** `text` without the run of `characters` at its end. A regular expression would take quadratic time. */
export function trimEnd(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Lower case, but for the signs (Kelvin, ångström, ohm) that would thereby pass for letters. */
export function foldCase(text: string): string {
  return text.replace(/[^\u212A\u212B\u2126]+/g, (letters) => letters.toLowerCase());
}
