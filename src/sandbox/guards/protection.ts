import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isWithinAny } from '../../util/paths.js';
import { entryAt, outermost, realPathOf } from '../paths.js';
import type { Findings } from './scan.js';

/** What to mount over a command's writable folders. */
export interface Protection {
  readOnly: string[];
  /** What stays writable in a read-only folder. */
  reopened: string[];
  sockets: string[];
}

/** @param findings Its holders are those to which no name may be added. */
export function protectionOf(
  { guarded, locked, holders, sockets }: Omit<Findings, 'programFolders'>,
  writable: string[],
): Protection {
  // Nothing can be mounted on a symlink. What it leads to is protected here, and the link itself by the watch.
  const files = [...guarded, ...locked]
    .flatMap((path) => realPathOf(path) ?? [])
    .filter((path) => isWithinAny(path, writable));
  const closed = holders.filter((folder) => !isWithinAny(folder, files));
  const reopened = closed
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => !files.includes(path) && !closed.includes(path))
    .filter((path) => entryAt(path)?.isDirectory() || entryAt(path)?.isFile());
  const inClosed = (path: string): boolean => isWithinAny(path, closed) && !isWithinAny(path, reopened);
  return { readOnly: [...closed, ...outermost(files).filter((path) => !inClosed(path))], reopened, sockets };
}
