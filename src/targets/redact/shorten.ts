import { isObject } from '../../util/json.js';

const KEPT_CHARS = 300;
const KEPT_ITEMS = 50;

export function shortenText(text: string, keep = KEPT_CHARS): string {
  return text.length > keep ? `${text.slice(0, keep).toWellFormed()}… [${text.length - keep} more characters]` : text;
}

export function isShortened(value: unknown): boolean {
  return /… \[\d+ more (?:characters|items|fields)\]"/.test(JSON.stringify(value));
}

/** A copy of JSON `value` with long strings, lists and objects cut short. */
export function shorten(value: unknown): unknown {
  if (typeof value === 'string') return shortenText(value);
  if (Array.isArray(value)) {
    const kept = value.slice(0, KEPT_ITEMS).map(shorten);
    return value.length > KEPT_ITEMS ? [...kept, `… [${value.length - KEPT_ITEMS} more items]`] : kept;
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  const kept = entries.slice(0, KEPT_ITEMS).map(([key, child]) => [shortenText(key), shorten(child)]);
  if (entries.length > KEPT_ITEMS) kept.push(['…', `… [${entries.length - KEPT_ITEMS} more fields]`]);
  return Object.fromEntries(kept);
}
