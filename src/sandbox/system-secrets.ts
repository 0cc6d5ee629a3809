import { accessSync, constants, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from './paths.js';

const OTHERS_READ = 0o004;

/** What this user can read below `folder`, and other users cannot. */
export function secretsIn(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = entryAt(path);
    if (!stats || stats.isSymbolicLink()) return [];
    try {
      accessSync(path, constants.R_OK);
      if ((stats.mode & OTHERS_READ) === 0) return [path];
      return stats.isDirectory() ? secretsIn(path) : [];
    } catch {
      return [];
    }
  });
}
