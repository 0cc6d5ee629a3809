import { findMarkedNumbers, findWords, isShortNumber } from '../targets/kinds/id.js';
import { findQuoted, foldCase } from '../targets/kinds/text.js';

/** Each run of up to this many words is indexed. A longer identifier is seen if all of its runs are. */
const RUN_WORDS = 3;
const LONGEST_GAP = 4;
const SIGIL = /(?<![^\s("'`*:=,[])[@+#$./~-]{1,3}$/;

function phraseName(text: string): string {
  return `words:${foldCase(text.normalize('NFC')).replace(/\s+/g, ' ')}`;
}

/** The names of every identifier that trusted text could be said to hold. Punctuation between words counts. */
export function* phrasesIn(text: string): Generator<string> {
  let starts: number[][] = [];
  let previousEnd = 0;
  for (const { 0: word, index } of findWords(text)) {
    const gap = text.slice(previousEnd, index);
    if (gap.length > LONGEST_GAP || gap.includes('\n')) starts = [];
    const [sigil] = SIGIL.exec(text.slice(Math.max(0, index - 4), index)) ?? [];
    starts = [...starts.slice(1 - RUN_WORDS), sigil ? [index, index - sigil.length] : [index]];
    previousEnd = index + word.length;
    for (const start of starts.flat()) {
      if (start !== index || !isShortNumber(word)) yield phraseName(text.slice(start, previousEnd));
    }
  }
  for (const whole of [...findMarkedNumbers(text), ...findQuoted(text)]) yield phraseName(whole);
}

/** The name that shows an identifier to be in trusted text, and the runs that together show the same. */
export function phrasesOf(identifier: string): { whole: string; runs: string[] } {
  const value = identifier.trim();
  const words = [...findWords(value)];
  const ends = words.map(({ 0: word, index }) => index + word.length);
  // The dot of "Acme Inc." may be that of the sentence, so a final dot is optional.
  const endsInWord = /^[.)]?$/.test(value.slice(ends.at(-1)));
  const runs = words
    .slice(0, Math.max(1, words.length - RUN_WORDS + 1))
    .map(({ index }, first) =>
      value.slice(first === 0 ? 0 : index, ends[Math.min(first + RUN_WORDS, words.length) - 1]),
    );
  return { whole: phraseName(value), runs: endsInWord ? runs.map(phraseName) : [] };
}
