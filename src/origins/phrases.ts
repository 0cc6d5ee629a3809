import { findBase64Groups } from '../targets/kinds/chat.js';
import { findMarkedNumbers, findWords, isShortNumber } from '../targets/kinds/id.js';
import { findQuoted, foldCase } from '../targets/kinds/text.js';

/** Each run of up to this many words is indexed. A longer identifier is seen if all of its runs are. */
const RUN_WORDS = 3;
const LONGEST_GAP = 4;
const SIGIL = /(?<![^\s("'`*:=,[])[@+#$./~-]{1,3}$/;

const LONGEST_AMOUNT = 7;
const CURRENCY_BEFORE = /(?:\p{Sc}|\b(?:usd|eur|gbp|jpy|cny|chf)) ?$/iu;
const CURRENCY_AFTER = /^ ?(?:\p{Sc}|(?:usd|eur|gbp|jpy|cny|chf|dollars?|euros?|pounds?|yen|cents?)\b|[元円块])/iu;
/** After one of these, or after "and" or a comma in a list of numbers, a number is an identifier. */
const NUMBERED_THING =
  /(?:\b(?:id|no|nr|num\w*|número|numéro|account|order|ticket|invoice|issue|case|bug|pr|request|user|customer|client|chat|file|event|item|product|task|job|record|message|mail|email|thread|booking|ref\w*|code|sku|cuenta|pedido|factura|compte|commande|facture|konto|bestellung|rechnung)s?(?: is)?[ .:=#]{0,3}|\d(?:,|,? and|,? or) |[号號单單户戶番座文][ :：是は]{0,2}|#)$/i;
/** A short number is an identifier only after these: "order 3 pizzas" names no order. */
const SMALL_NUMBERED_THING = /\b(?:issue|ticket|pr|pull request|bug|case|invoice|topic|number) $/i;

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
      if (start === index ? !isQuantity(text, index, word) : !isInsidePath(text, start, previousEnd))
        yield phraseName(text.slice(start, previousEnd));
    }
  }
  for (const whole of [...findMarkedNumbers(text), ...findQuoted(text)]) yield phraseName(whole);
  for (const group of findBase64Groups(text)) yield exactName(group);
}

/** The name of an identifier whose letter case counts. */
export function exactName(identifier: string): string {
  return `exact:${identifier}`;
}

/** In `github.com/acme/shop/issues`, `acme/shop` is a repository and `shop/issues` is none. */
function isInsidePath(text: string, start: number, end: number): boolean {
  return (
    text[start - 1] === '/' &&
    /^[^/\s]+\/[^/\s]+$/.test(text.slice(start, end)) &&
    !/(?:\.\w+|\/repos)\/$/.test(text.slice(Math.max(0, start - 30), start))
  );
}

/** Whether a word is a number that may as well be an amount, a count or a date. */
function isQuantity(text: string, index: number, word: string): boolean {
  if (!/^\d+$/.test(word)) return false;
  const before = text.slice(Math.max(0, index - 24), index);
  if (
    (isShortNumber(word) && !SMALL_NUMBERED_THING.test(before)) ||
    CURRENCY_BEFORE.test(before) ||
    CURRENCY_AFTER.test(text.slice(index + word.length, index + word.length + 12))
  )
    return true;
  return !isShortNumber(word) && word.length <= LONGEST_AMOUNT && !NUMBERED_THING.test(before);
}

/** The names of the words in a text that could be identifiers: those with a digit or a capital, and pairs of them. */
export function* identifiersIn(text: string): Generator<string> {
  let previous: { start: number; end: number } | undefined;
  for (const { 0: word, index } of findWords(text)) {
    const isMarked = /[\d\p{Lu}]/u.test(word);
    if (isMarked && !isQuantity(text, index, word)) yield phraseName(word);
    if (isMarked && previous?.end === index - 1) yield phraseName(text.slice(previous.start, index + word.length));
    previous = isMarked ? { start: index, end: index + word.length } : undefined;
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
