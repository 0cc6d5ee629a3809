import { isObject, type JsonObject } from '../../util/json.js';
import { fromJson } from './decoders.js';
import { plainKey } from './selectors.js';

/** The fields of a parameter that a tool declares as `within`, if it is an object or a string of JSON. */
export function unwrapped(key: string, value: unknown, within: string[] = []): JsonObject | undefined {
  if (!isWrapper(key, within)) return undefined;
  const inner = typeof value === 'string' ? fromJson(value) : value;
  return isObject(inner) ? inner : undefined;
}

export function isWrapper(key: string, within: string[]): boolean {
  return within.some((name) => plainKey(name) === plainKey(key));
}

/** A call's parameters, with the fields of its wrappers in their place. */
export function flatEntriesOf(args: JsonObject, within: string[] | undefined): [string, unknown][] {
  return Object.entries(args).flatMap(([key, value]): [string, unknown][] => {
    const inner = unwrapped(key, value, within);
    return inner ? Object.entries(inner) : [[key, value]];
  });
}

export function flatArguments(args: JsonObject, within: string[] | undefined): JsonObject {
  return within ? Object.fromEntries(flatEntriesOf(args, within).filter(([, value]) => value !== null)) : args;
}

/** A name that is given two values, in two spellings or places. Nothing tells which of them a tool would take. */
export function nameGivenTwice(entries: [string, unknown][]): string | undefined {
  const values = new Map<string, unknown>();
  for (const [key, value] of entries) {
    if (value === null) continue;
    if (values.has(plainKey(key)) && values.get(plainKey(key)) !== value) return key;
    values.set(plainKey(key), value);
  }
  return undefined;
}
