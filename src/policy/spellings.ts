import { isObject, type JsonObject } from '../util/json.js';
import { changedAt, valuesAt } from './argument-paths.js';
import type { ArgumentPath } from './argument-uses.js';

const MAX_READINGS = 32;

/** One form for `dry_run`, `dryRun` and `Dry-Run`. Going by upper case also joins `ſ` and `s`, as Go's JSON does. */
export function folded(key: string): string {
  return key
    .toUpperCase()
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/**
 * `args`, and then each way in which a tool that ignores spelling could read them, with keys as the rules spell them.
 *
 * @param paths Each ends in a key, and comes after those that it starts with.
 */
export function readingsOf(args: JsonObject, paths: ArgumentPath[]): JsonObject[] {
  let readings = [args];
  for (const path of paths) {
    readings = readings.flatMap((reading) => respelled(reading, path.slice(0, -1), path.at(-1) ?? ''));
    const isOpened = paths.some((other) => other.length > path.length && path.every((step, at) => step === other[at]));
    if (isOpened)
      readings = readings.flatMap((reading) => [
        ...new Set([reading, changedAt(reading, path, decoded) as JsonObject]),
      ]);
    if (readings.length > MAX_READINGS) throw new Error('the call spells its arguments in too many ways at once');
  }
  return readings[0] === args ? readings : [args, ...readings];
}

/** Many tools take a list or an object as a string of JSON too. */
function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function respelled(args: JsonObject, holder: ArgumentPath, name: string): JsonObject[] {
  const form = folded(name);
  const keysIn = (object: unknown): string[] =>
    isObject(object) ? Object.keys(object).filter((key) => key === name || folded(key) === form) : [];
  const spellings = [...new Set(valuesAt(args, holder).flatMap(keysIn))].slice(0, MAX_READINGS + 1);
  if (spellings.every((spelling) => spelling === name)) return [args];
  const taking = (spelling: string) => (object: unknown) => {
    const keys = keysIn(object);
    const key = keys.includes(spelling) ? spelling : (keys[0] ?? name);
    return key === name ? object : { ...(object as JsonObject), [name]: (object as JsonObject)[key] };
  };
  return spellings.map((spelling) => changedAt(args, holder, taking(spelling)) as JsonObject);
}
