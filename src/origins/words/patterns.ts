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
  const body = foldWords(entry)
    .replace(/[.+?^${}()|[\]\\]/g, '\\$&')
    .replaceAll(' * ', ' (?:\\S{1,60} ){1,4}')
    .replaceAll('*', `${LETTER}{0,12}`)
    .replaceAll(' ', '\\s{1,9}');
  // A word inside an address, a path or a file name is no word of the sentence.
  return IS_UNSPACED.test(entry) ? body : `(?<!${LETTER}|[_@/#]|\\w[.-])${body}(?!${LETTER}|[_@/]|\\.\\w)`;
}

/**
 * Finds the entries of a word list in text that `foldWords` gave.
 *
 * @param beforeVerbs The words after which an entry with `^` counts. It always does at the start of a clause.
 */
export function patternOfWords(entries: string[], beforeVerbs: string[] = [], flags = ''): RegExp {
  const verbs = entries.filter((entry) => entry.startsWith('^')).map((entry) => sourceOf(entry.slice(1)));
  const leads = ['^', '[\\n.,;:!?(*>)-]', ...beforeVerbs.map(sourceOf)].join('|');
  const anywhere = entries.filter((entry) => !entry.startsWith('^')).sort((a, b) => b.length - a.length);
  const inPlace = verbs.length > 0 ? [`(?=${verbs.join('|')})(?<=(?:${leads})\\s{0,9})${LETTER}+`] : [];
  return new RegExp([...anywhere.map(sourceOf), ...inPlace].join('|') || '(?!)', `u${flags}`);
}
