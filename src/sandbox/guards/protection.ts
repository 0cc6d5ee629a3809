import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entryAt, isWithinAny, outermost, realPathOf } from '../paths.js';
import type { Findings } from './scan.js';

/** What to mount over a command's writable folders. */
export interface Protection {
  readOnly: string[];
  /** What stays writable in a read-only folder. */
  reopened: string[];
  sockets: string[];
}

export function protectionOf({ guarded, locked, holders, sockets }: Findings, writable: string[]): Protection {
  // Nothing can be mounted on a symlink. What it leads to is protected here, and the link itself by the watch.
  const files = [...guarded, ...locked]
    .flatMap((path) => realPathOf(path) ?? [])
    .filter((path) => isWithinAny(path, writable));
  // No name can be added to a read-only folder, which keeps out the settings that a host would load at once. Git
  // could not work without adding its lock files.
  const closed = holders.filter((folder) => basename(folder) !== '.git' && !isWithinAny(folder, files));
  const reopened = closed
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => !files.includes(path) && !closed.includes(path))
    .filter((path) => entryAt(path)?.isDirectory() || entryAt(path)?.isFile());
  const inClosed = (path: string): boolean => isWithinAny(path, closed) && !isWithinAny(path, reopened);
  return { readOnly: [...closed, ...outermost(files).filter((path) => !inClosed(path))], reopened, sockets };
}
