import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';

const LARGEST_FILE = 1024 * 1024;

/** Gives nothing unless it is a small plain file. A named pipe would hold up its reader for good. */
export function smallFileAt(path: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
