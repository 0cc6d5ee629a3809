import { setImmediate as nextTurn } from 'node:timers/promises';
import { limits } from './limits.js';

export const ROWS_A_TURN = 1500;
const SLICE_CHARS = 16_384;
const BREAKS = [/\n/, /[\s，。]/];

/** Long text in pieces that end between values, with a pause after each so that checks keep flowing. */
export async function* slicesOf(text: string): AsyncGenerator<string> {
  for (let start = 0; start < text.length; ) {
    if (start > 0) await nextTurn();
    const end = breakAfter(text, start + SLICE_CHARS);
    yield text.slice(start, end);
    start = end;
  }
}

/** A cut inside a word makes a value that nobody wrote, so none comes within the length of a user's message. */
function breakAfter(text: string, position: number): number {
  for (const reach of [SLICE_CHARS, limits.userMessageChars]) {
    const ahead = text.slice(position, position + reach);
    const offset = BREAKS.map((pattern) => ahead.search(pattern)).find((found) => found >= 0);
    if (offset !== undefined) return position + offset + 1;
  }
  return position + limits.userMessageChars;
}

/** `items` in runs of `size`. */
export function* runsOf<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
