import { inspect } from 'node:util';
import type { Event } from '../schema/event.js';

// Well inside the sidecar's limits, however the text is escaped.
const PIECE_CHARS = 1_000_000;
// Longer than the longest URL, so that each value is whole in some piece.
const OVERLAP_CHARS = 20_000;
const WHOLE_RESULT_BYTES = 15_000_000;

/** A copy that nobody else holds, and whose JSON shows all of it. Throws if there can be none. */
export function privateCopy<Value>(value: Value, place = 'args'): Value {
  if (value === null || !['object', 'function', 'symbol', 'bigint'].includes(typeof value)) return value;
  if (Array.isArray(value)) return Array.from(value, (item, index) => privateCopy(item, `${place}[${index}]`)) as Value;
  if (value instanceof Date) return new Date(value) as Value;
  if (value instanceof URL) return new URL(value.href) as Value;
  const prototype = Object.getPrototypeOf(value);
  // A plain object from another realm has that realm's prototype.
  if (typeof value !== 'object' || (prototype !== null && Object.getPrototypeOf(prototype) !== null)) {
    throw new TypeError(`${place} is a ${prototype?.constructor?.name}. Pass JSON values, dates or URLs.`);
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, privateCopy(item, `${place}.${key}`)]),
  ) as Value;
}

/** Who wrote a text, and who can see it. Without these it is a stranger's, and private. */
export type ContentFacts = Pick<Extract<Event, { type: 'content' }>, 'author' | 'readers' | 'public'>;

export function contentEvents(
  source: string,
  text: string,
  { author, readers, public: isPublic }: ContentFacts = {},
): Event[] {
  const events: Event[] = [];
  for (let start = 0; start === 0 || start + OVERLAP_CHARS < text.length; start += PIECE_CHARS - OVERLAP_CHARS) {
    events.push({
      type: 'content',
      source,
      text: text.slice(start, start + PIECE_CHARS),
      author: start === 0 ? author : undefined,
      readers: start > 0 && author ? [author, ...(readers ?? [])] : readers,
      public: isPublic,
    });
  }
  return events;
}

/** A long message is cut only at white space: half of a value must not pass for the user's word. */
export function userEvents(text: string): Event[] {
  if (text.length <= PIECE_CHARS) return [{ type: 'user_message', text }];
  const cut = Math.max(text.lastIndexOf('\n', PIECE_CHARS), text.lastIndexOf(' ', PIECE_CHARS));
  if (cut <= 0) return contentEvents('user:unbroken text', text);
  return [...userEvents(text.slice(0, cut)), ...userEvents(text.slice(cut + 1))];
}

export function resultEvents(call: string, result: unknown): Event[] {
  const json = jsonOf(result);
  if (Buffer.byteLength(json) <= WHOLE_RESULT_BYTES) return [{ type: 'tool_result', call, result: JSON.parse(json) }];
  return resultInPieces(call, json);
}

/** A result that is too large for one event is reported as content. */
export function resultInPieces(call: string, json: string): Event[] {
  const strings: string[] = [];
  JSON.parse(json, (key, value) => strings.push(key, typeof value === 'object' ? '' : String(value)));
  return [...contentEvents(`call:${call}`, strings.filter(Boolean).join('\n')), { type: 'tool_result', call }];
}

/** JSON for whatever a tool may return. The tool has run by now, so a getter or a `toJSON` that throws must not fail the call. */
function jsonOf(result: unknown): string {
  try {
    return plainJsonOf(result);
  } catch {
    return JSON.stringify(
      inspect(result, { depth: 100, maxArrayLength: null, maxStringLength: null, customInspect: false }),
    );
  }
}

/** An object that occurs twice is written once, which also ends cycles. */
function plainJsonOf(result: unknown): string {
  const seen = new WeakSet<object>();
  return (
    JSON.stringify(result ?? null, function (this: Record<string, unknown>, key, value: unknown) {
      const original = this[key];
      if (original instanceof Uint8Array) return new TextDecoder().decode(original);
      if (typeof value === 'bigint') return String(value);
      if (typeof value !== 'object' || value === null) return value;
      if (seen.has(value)) return null;
      seen.add(value);
      if (value instanceof Error) return { error: value.message };
      return value instanceof Map || value instanceof Set ? [...value] : value;
    }) ?? 'null'
  );
}
