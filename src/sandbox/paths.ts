import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../util/paths.js';

/** The paths that lie within no other. */
export function outermost(paths: string[]): string[] {
  const unique = [...new Set(paths)];
  return unique.filter((path) => !unique.some((other) => other !== path && isWithin(path, other)));
}

/** The folders strictly between `folder` and `path`, from the top down. */
export function foldersBetween(folder: string, path: string): string[] {
  const parent = dirname(path);
  return parent === folder || parent === path ? [] : [...foldersBetween(folder, parent), parent];
}

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** What is at `path`, without following a last symlink. Gives nothing if that cannot be learnt. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
