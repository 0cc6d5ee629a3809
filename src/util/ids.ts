import { randomInt } from 'node:crypto';

const base36 = (value: number, width: number): string => value.toString(36).padStart(width, '0');

let lastTime = 0;
let counter = 0;

/** A unique id that sorts by `at`, so that tables keyed by it only grow at their end. */
export function newId(at: number): string {
  counter = at === lastTime ? counter + 1 : randomInt(36 ** 7 / 2);
  lastTime = at;
  return base36(at, 9) + base36(counter, 7);
}

const TIME_DIGITS = 9;

/** What sorts after every id from before `time`, and before all others. */
export function idAt(time: number): string {
  return Math.max(0, time).toString(36).padStart(TIME_DIGITS, '0');
}
