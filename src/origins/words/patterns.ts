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

/** As `foldWords`, but every character keeps its place. */
export function foldInPlace(text: string): string {
  return text.replace(/[A-Z]+|[\u00c0-\u052f\u1e00-\u1eff’ʼ\uff01-\uff5e]/g, (letters) => {
    const folded = foldWords(letters);
    return folded.length === letters.length ? folded : letters;
  });
}

const AMOUNT =
  '[$€£¥] ?\\d[\\d.,]{0,15}|\\d[\\d.,]{0,15} ?(?:[$€£块塊元]|euros?|eur|usd|dollars?|dolares|bucks|pounds|pesos)';
const RECIPIENT = '(?:(?!(?:the|an|for|of|about|that|el|la|le|de|una?|une|die|eine?n?) )\\p{L}{1,30} ){0,3}';

/** What the marks in an entry stand for. Other punctuation stands for itself. */
const MARKS: Record<string, string> = {
  ' * ': '\\s{1,9}(?:\\S{1,60}\\s{1,9}){1,4}',
  '*': '[a-z\\u00df-\\u052f]{0,12}',
  ' ': '\\s{1,9}',
  $: '(?=\\s{0,9}(?:[\\n.,;:!?。、]|$))',
  '{sum}': `${RECIPIENT}(?<! a )(?:${AMOUNT})`,
  ' {code}': '[\\s:=]{1,9}[!-~]{0,30}\\d[!-~]{0,30}',
  '{code}': '[\\s:=]{0,9}[!-~]{0,30}\\d[!-~]{0,30}',
};

function sourceOf(entry: string): string {
  return foldWords(entry).replace(/ \* |\{sum\}| ?\{code\}|[ *.+?^${}()|[\]\\]/g, (mark) => MARKS[mark] ?? `\\${mark}`);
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
  const inPlace = `(?=(${anyOf(verbs)}))(?<=(?:^|[\\n.,;:!?¿¡。、(*>)#—–-]|${anyOf(beforeVerbs)})\\s{0,9})\\1`;
  return new RegExp(verbs.length > 0 ? `${anywhere}|${inPlace}` : anywhere, `u${flags}`);
}
