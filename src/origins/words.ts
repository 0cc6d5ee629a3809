import { findMarkedNumbers, findWords, isShortNumber } from '../targets/kinds/id.js';

const LONGEST_GAP = 3;

/** Takes a word's name in its parts. `next` is the second word of a pair. */
export type AddWord = (kind: 'word:' | 'name:' | 'pair:', word: string, next?: string) => void;

export function wordName(kind: string, word: string, next?: string): string {
  return next ? `${kind}${word} ${next}` : kind + word;
}

/**
 * Names for the words of untrusted text. Pairs of words are named too, so that "Eve Smith" is not seen in
 * "Eve met Adam Smith", but not pairs of plain words: those make up most prose, and seldom identifiers.
 */
export function addWordNames(text: string, add: AddWord): void {
  let previous = '';
  let previousIsPlain = true;
  let previousEnd = -Infinity;
  for (const { 0: spelling, index } of findWords(text)) {
    const word = spelling.toLowerCase();
    const isPlain = word === spelling && startsWithCasedLetter(word);
    if (isPlain) add('word:', word);
    else if (!isShortNumber(word)) add('name:', word);
    if (!(isPlain && previousIsPlain) && index - previousEnd <= LONGEST_GAP && text[previousEnd] !== '"') {
      add('pair:', previous, word);
    }
    previous = word;
    previousIsPlain = isPlain;
    previousEnd = index + spelling.length;
  }
  for (const digits of findMarkedNumbers(text)) add('name:', digits);
}

function startsWithCasedLetter(word: string): boolean {
  const code = word.charCodeAt(0);
  return (code >= 0x61 && code <= 0x7a) || (code >= 0xdf && code <= 0x52f);
}

/** An identifier is in untrusted text if one name of each group is. */
export function wordNamesOf(identifier: string): string[][] {
  const words = [...findWords(identifier.normalize('NFC').toLowerCase())].map(([word]) => word);
  if (words.length === 1) return [[`word:${words[0]}`, `name:${words[0]}`]];
  return words.slice(1, 9).flatMap((word, index) => {
    const pair = `pair:${words[index]} ${word}`;
    return [
      [pair, `word:${words[index]}`],
      [pair, `word:${word}`],
    ];
  });
}

/** `names`, and the name that each word among them has when it is written in the other case. */
export function inEitherCase(names: Iterable<string>): Set<string> {
  const both = new Set(names);
  for (const name of both) {
    if (name.startsWith('word:')) both.add(name.replace('word', 'name'));
    else if (name.startsWith('name:')) both.add(name.replace('name', 'word'));
  }
  return both;
}
