import { ALPHANUMERIC, UNSPACED } from '../../targets/kinds/text.js';

const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const LETTER = `[${ALPHANUMERIC}]`;

/** Lower case, without accents, and with one kind of apostrophe. */
export function foldWords(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '')
    .normalize('NFC')
    .replace(/[’ʼ]/g, "'")
    .toLowerCase();
}

function sourceOf(entry: string): string {
  return foldWords(entry)
    .replace(/[.+?^${}()|[\]\\]/g, '\\$&')
    .replaceAll(' * ', ' (?:\\S{1,60} ){1,4}')
    .replaceAll('*', '[a-z\\u00df-\\u052f]{0,12}')
    .replaceAll(' ', '\\s{1,9}');
}

/** A word inside an address, a path or a file name is no word of the sentence. */
function anyOf(entries: string[]): string {
  const longestFirst = entries.toSorted((a, b) => b.length - a.length);
  const spaced =
    longestFirst
      .filter((entry) => !IS_UNSPACED.test(entry))
      .map(sourceOf)
      .join('|') || '(?!)';
  const unspaced = longestFirst.filter((entry) => IS_UNSPACED.test(entry)).map(sourceOf);
  return [`(?<!${LETTER}|[_@/#]|\\w[.-])(?:${spaced})(?!${LETTER}|[_@/]|\\.\\w)`, ...unspaced].join('|');
}

/**
 * Finds the entries of a word list in text that `foldWords` gave.
 *
 * @param beforeVerbs The words after which an entry with `^` counts. It always does at the start of a clause.
 */
export function patternOfWords(entries: string[], beforeVerbs: string[] = [], flags = ''): RegExp {
  const verbs = entries.filter((entry) => entry.startsWith('^')).map((entry) => entry.slice(1));
  const anywhere = anyOf(entries.filter((entry) => !entry.startsWith('^')));
  const inPlace = `(?=(${anyOf(verbs)}))(?<=(?:^|[\\n.,;:!?(*>)#—–-]|${anyOf(beforeVerbs)})\\s{0,9})\\1`;
  return new RegExp(verbs.length > 0 ? `${anywhere}|${inPlace}` : anywhere, `u${flags}`);
}
