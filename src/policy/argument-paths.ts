import { isObject } from '../util/json.js';
import type { ArgumentPath } from './argument-uses.js';

/**
 * `root` with `change` applied to all that is at `path`, or to `undefined` where a key is missing. It is `root` itself
 * if nothing changed. A missing collection is an empty one, and a lone value becomes a list of one.
 */
export function changedAt(root: unknown, [step, ...rest]: ArgumentPath, change: (value: unknown) => unknown): unknown {
  if (step === undefined) return change(root);
  if (step !== null) {
    const object = isObject(root) ? root : {};
    const value = Object.hasOwn(object, step) ? object[step] : undefined;
    const changed = changedAt(value, rest, change);
    return changed === value ? root : { ...object, [step]: changed };
  }
  if (root === undefined || root === null || root === '') return root;
  if (typeof root !== 'object') return [changedAt(root, rest, change)];
  const values = Object.values(root);
  const changed = values.map((value) => changedAt(value, rest, change));
  if (changed.every((value, index) => value === values[index])) return root;
  return Array.isArray(root) ? changed : Object.fromEntries(Object.keys(root).map((key, at) => [key, changed[at]]));
}

export function valuesAt(root: unknown, path: ArgumentPath): unknown[] {
  const found: unknown[] = [];
  changedAt(root, path, (value) => {
    found.push(value);
    return value;
  });
  return found;
}

/** As a declaration's selector, in which lists are transparent. */
export function selectorOf(path: ArgumentPath): string {
  return path.filter((step) => step !== null).join('.');
}

/** Each start of `path` that ends in a key, shortest first. */
export function keysAlong(path: ArgumentPath): ArgumentPath[] {
  return path.flatMap((step, index) => (step === null ? [] : [path.slice(0, index + 1)]));
}
