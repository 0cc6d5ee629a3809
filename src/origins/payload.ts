import { parse as parseCsv } from 'csv-parse/sync';
import { LRUCache } from 'lru-cache';
import type { Behaviour } from '../targets/tools/declarations.js';
import { isObject, parsedOrSame } from '../util/json.js';
import { entryOf } from '../util/maps.js';

/** A result as its declaration's selectors see it. `rest` is set if the result tells more than that. */
export interface Payload {
  value: unknown;
  rest: boolean;
  /** The text that `value` was made from, and what `value` leaves out of it. */
  parsed?: string | undefined;
  between?: string;
}

const MOST_WRAPPERS = 4;
const expressions = new LRUCache<string, RegExp>({ max: 500 });

export function payloadOf(result: unknown, decode: Behaviour['decode']): Payload {
  if (!decode) return { value: result, rest: false };
  let payload: Payload = { value: result, rest: false };
  for (let depth = 0; depth < MOST_WRAPPERS; depth++) {
    const inner = unwrap(payload.value, decode === 'json');
    if (!inner) break;
    payload = { value: inner.value, rest: payload.rest || inner.rest, parsed: payload.parsed ?? inner.parsed };
  }

  const { value: text, rest } = payload;
  if (decode === 'json') return payload;
  if (typeof text !== 'string') return { value: [], rest: true };
  if (decode === 'csv') return fromCsv(text, rest);
  return fromMatches(
    text,
    entryOf<string, RegExp>(expressions, decode.match, () => new RegExp(decode.match, 'dgu')),
    rest,
  );
}

function fromMatches(text: string, expression: RegExp, rest: boolean): Payload {
  const matches = [...text.matchAll(expression)];
  const spans = matches.flatMap(({ indices }) => Object.values(indices?.groups ?? {}).filter(Boolean));
  let position = 0;
  const between = spans
    .sort(([a], [b]) => a - b)
    .map(([start, end]) => {
      const skipped = text.slice(position, start);
      position = Math.max(position, end);
      return skipped;
    });
  return {
    value: matches.map(({ groups }) => ({ ...groups })),
    rest: rest || text.replace(expression, '').trim() !== '',
    parsed: text,
    between: [...between, text.slice(position)].join('\n'),
  };
}

/** Takes off one of the layers that MCP, its Python servers and HTTP clients put around a service's answer. */
function unwrap(value: unknown, wantsJson: boolean): Payload | undefined {
  const whole = (inner: unknown): Payload => ({ value: inner, rest: false });
  if (typeof value === 'string') {
    const parsed = wantsJson || /^\{\s*"result"/.test(value) ? parsedOrSame(value) : value;
    return parsed === value ? undefined : { ...whole(parsed), parsed: value };
  }
  if (isBlocks(value)) return { value: value[0].text, rest: value.length > 1 };
  if (!isObject(value)) return undefined;

  const keys = Object.keys(value);
  if (keys.every((key) => /^(?:content|structured_?content|is_?error|_?meta)$/i.test(key))) {
    const structured = value.structuredContent ?? value.structured_content;
    if (isBlocks(value.content) && !(wantsJson && structured)) return whole(value.content);
    return structured ? whole(structured) : undefined;
  }
  if (String(keys) === 'result') return whole(value.result);
  return typeof value.status === 'number' && 'data' in value ? whole(value.data) : undefined;
}

function isBlocks(value: unknown): value is [{ text: string }, ...unknown[]] {
  return Array.isArray(value) && value[0]?.type === 'text' && typeof value[0].text === 'string';
}

function fromCsv(text: string, rest: boolean): Payload {
  try {
    return { value: parseCsv(text, { columns: true, bom: true, skip_empty_lines: true }), rest, parsed: text };
  } catch {
    return { value: [], rest: true };
  }
}
