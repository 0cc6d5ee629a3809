import { isObject } from '../util/json.js';
import type { Need } from './argument-uses.js';

const WORDS_FOR_BOOLEANS = new Map([
  [true, /^(?:true|yes|on|t|y|1)$/i],
  [false, /^(?:false|no|off|f|n|0)$/i],
]);

const SEEMS_FALSE = /^(?:|0|[Ff]alse|FALSE|no|off|null|\{\})$/;

interface Shape {
  fits(value: unknown, need: Need): boolean;
  /** What a value that does not fit fails to be. */
  wanted(need: Need): string;
}

/** Ways in which a value that is there can still slip past a test. */
export const SHAPES: Partial<Record<Need['expects'], Shape>> = {
  // `args.force == true` does not hold for "true".
  exact: {
    fits: (value, { probes }) => !probes.some((probe) => standsFor(value, probe)),
    wanted: ({ probes }) => `a ${typeof probes[0]}`,
  },
  // `not args.confirmed` does not hold for null or "false".
  true: {
    fits: (value) => value === false || !SEEMS_FALSE.test(isObject(value) ? JSON.stringify(value) : String(value)),
    wanted: () => 'true',
  },
  // `is_number(args.limit); args.limit > 100` does not hold for "500".
  'no numeral': {
    fits: (value) => typeof value === 'number' || !standsFor(value, Number(value)),
    wanted: () => 'a number',
  },
  // `split(args.user, "@")[1] != "acme.example"` does not hold for a text with no "@".
  parts: {
    fits: (value, { split: [separator, count] = ['', 0] }) =>
      value !== undefined && (typeof value !== 'string' || value.split(separator).length >= count),
    wanted: ({ split }) => `a text with ${JSON.stringify(split?.[0])} in it`,
  },
  // `some name, n in args.resources; n > quota[name]` does not hold for a name that the table lacks.
  keys: {
    fits: (value, { probes }) =>
      !value || Object.keys(value).every((key) => probes.some((probe) => Object.hasOwn(Object(probe), key))),
    wanted: () => 'within the keys of its table',
  },
};

/** Whether a tool or a host may mean `constant` by a value of another type, as `"true"` for `true` or `["ann"]` for `"ann"`. */
function standsFor(value: unknown, constant: unknown): boolean {
  if (Array.isArray(value)) return value.some((member) => member === constant || standsFor(member, constant));
  if (value === undefined || typeof value === 'object' || typeof value === typeof constant) return false;
  const text = String(value).trim();
  if (typeof constant === 'boolean') return WORDS_FOR_BOOLEANS.get(constant)?.test(text) === true;
  return typeof constant === 'number' ? text !== '' && Number(text) === constant : text === constant;
}
