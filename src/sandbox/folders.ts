import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Holds a folder for each session. It ignores $TMPDIR, which differs between the hosts of one user, and can be too
 * long for the path of a socket.
 */
export function sessionsFolder(): string {
  const uid = process.getuid?.();
  const folder = process.env.ZONEGATE_SANDBOX_DIR || `/tmp/zonegate-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || stats.mode & 0o077)
    throw new Error(`${folder} must be a folder that only you can open. Remove it, or set ZONEGATE_SANDBOX_DIR`);
  return realpathSync(folder);
}

export const socketIn = (sessionFolder: string): string => join(sessionFolder, 'manager.sock');
export const scratchIn = (sessionFolder: string): string => join(sessionFolder, 'tmp');
export const ownHomeIn = (sessionFolder: string): string => join(sessionFolder, 'home');

/** Holds a folder of package caches for each project. */
export const cachesIn = (home: string): string => join(home, '.cache', 'zonegate');
