import type { Destination } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import { matchesOf } from '../../util/matches.js';
import { refuseControls, refuseLongerThan } from './invalid-value.js';
import { ALPHANUMERIC, ANY_LETTER, UNSPACED } from './text.js';

export function parseId(kind: `id:${string}`, value: string): Destination {
  refuseControls(value);
  refuseLongerThan(limits.identifierChars, value);
  return { kind, value };
}

const RUN = `[${ALPHANUMERIC}]{1,1024}`;
const OTHER_LETTER = `(?![${ALPHANUMERIC}${UNSPACED}])[${ANY_LETTER}]`;
const WORD = new RegExp(`${RUN}(?:[-_.@+]{1,2}${RUN}){0,64}|[${UNSPACED}]|(?:${OTHER_LETTER}){1,256}`, 'gu');

/** Whole words: `exports-77a` is one. In a script without spaces, each character is one. */
export function findWords(text: string): IterableIterator<RegExpExecArray> {
  return matchesOf(WORD, text);
}

/** Too common in prose to count as an identifier by itself: "June 13" is not file 13. */
export function isShortNumber(word: string): boolean {
  return word.charCodeAt(0) <= 0x39 && /^\d{1,4}$/.test(word);
}

const MARKED_NUMBER = /(?:(?<![a-z])id\b["'`]?(?: is)?[\s:=：为為是はが]{0,3}|#|["'`“‘])(\d{1,4})(?![\w@]|[-.,:/]\w)/gi;

/** Short numbers that follow "id", `#` or a quote. */
export function* findMarkedNumbers(text: string): Generator<string> {
  for (const [, digits = ''] of matchesOf(MARKED_NUMBER, text)) yield digits;
}
