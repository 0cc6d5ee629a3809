import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { smallFileAt } from '../../util/small-file.js';
import { InvalidValue } from './invalid-value.js';

/** The little that resolving a path asks of the machine. */
export interface FileSystem {
  /** What `~` stands for. */
  readonly home: string;
  /** Where a symlink points, or nothing for any other path. */
  linkTarget(path: string): string | undefined;
  /** The names in a folder, or nothing for any other path. */
  entries(path: string): string[] | undefined;
  /** What a small plain file holds, or nothing for any other path. */
  text?(path: string): string | undefined;
}

export const localFileSystem: FileSystem = {
  home: homedir(),
  linkTarget(path) {
    try {
      return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOTDIR') return undefined;
      throw new InvalidValue(`Zonegate cannot tell whether ${path} is a symlink (${code})`);
    }
  },
  entries(path) {
    try {
      return readdirSync(path);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOTDIR' || code === 'ENOENT') return undefined;
      throw new InvalidValue(`Zonegate cannot list ${path} (${code})`);
    }
  },
  text: (path) => smallFileAt(path)?.toString(),
};

/** Asks about each path once. Use it for one moment's work only, since files change. */
export function snapshotOf(files: FileSystem): FileSystem {
  return {
    home: files.home,
    linkTarget: once((path) => files.linkTarget(path)),
    entries: once((path) => files.entries(path)),
    text: (path) => files.text?.(path),
  };
}

function once<Answer>(ask: (path: string) => Answer): (path: string) => Answer {
  const known = new Map<string, Answer>();
  return (path) => {
    if (!known.has(path)) known.set(path, ask(path));
    return known.get(path) as Answer;
  };
}
