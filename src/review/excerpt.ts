import type { Excerpt } from '../schema/explanation.js';
import { foldValue } from './terms.js';

const AROUND = 200;
const LONGEST_SOUGHT = 500;

/** The part of an event's `text` that names `value`, or else its beginning. */
export function excerptOf(text: string, value: string): Excerpt {
  const [start, end] = placeOf(foldValue(value), text) ?? [0, 0];
  const [from, to] = [Math.max(0, start - AROUND), end + (end === 0 ? 2 : 1) * AROUND];
  return {
    before: (from > 0 ? '…' : '') + text.slice(from, start).toWellFormed(),
    match: text.slice(start, end),
    after: text.slice(end, to).toWellFormed() + (to < text.length ? '…' : ''),
  };
}

/** How much of `value` a text names. */
export function lengthNamed(text: string, value: string): number {
  const [start, end] = placeOf(foldValue(value), text) ?? [0, 0];
  return end - start;
}

/** Text may name only the site of a URL, or only the file of a path. */
function placeOf(value: string, text: string): [number, number] | undefined {
  const segments = value.split('/');
  for (const spelling of [value, segments[0], segments.at(-1)]) {
    const found = spelling && wholeMatcherOf(spelling).exec(text);
    if (found) return [found.index, found.index + found[0].length];
  }
  return undefined;
}

/** Finds a value, but not as a part of another: `pay@r2.co` is not in `pay@r2.com` or `no.pay@r2.co`. A domain is in its subdomains. */
function wholeMatcherOf(value: string): RegExp {
  const literal = value
    .slice(0, LONGEST_SOUGHT)
    .replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const joiners = value.includes('@') ? '[._+-]' : '[_-]';
  const end = value.length > LONGEST_SOUGHT ? '' : '(?![._@-]?[a-z0-9])';
  return new RegExp(`(?<![a-z0-9]${joiners}?)${literal}${end}`, 'iu');
}
