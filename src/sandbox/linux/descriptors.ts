import { closeSync, constants, openSync, readlinkSync } from 'node:fs';

/** The descriptors on which bubblewrap is given its input. Those of the mounts' sources follow one another. */
export const DESCRIPTOR = { options: 3, status: 4, filter: 5, firstSource: 6 };

const O_PATH = 0o10000000;

/**
 * Opens what is at exactly `path`, through no symlink. A running command could swap a folder for a link at any
 * moment, so a path that was looked at earlier proves nothing.
 */
export function openExactly(path: string): number {
  const descriptor = openSync(path, O_PATH | constants.O_NOFOLLOW);
  if (readlinkSync(`/proc/self/fd/${descriptor}`) === path) return descriptor;
  closeSync(descriptor);
  throw new Error(`${path} has just been moved. Try again`);
}

/** Opens whatever is at `path`, even a symlink, without reading it. Gives nothing if there is none within reach. */
export function openEntry(path: string): number | undefined {
  try {
    return openSync(path, O_PATH | constants.O_NOFOLLOW);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return undefined;
    throw error;
  }
}

/** Calls `work` with a path that keeps leading to `folder`, whatever is renamed meanwhile. */
export function inFolder<Result>(folder: string, work: (heldFolder: string) => Result): Result {
  const descriptor = openExactly(folder);
  try {
    return work(`/proc/self/fd/${descriptor}`);
  } finally {
    closeSync(descriptor);
  }
}
