import { closeSync, fstatSync, readlinkSync } from 'node:fs';
import { openEntry } from '../linux/descriptors.js';

export interface FileIdentity {
  inode: number;
  /** Of a symlink. */
  target: string | undefined;
}

/** Remembers which file was at each path. They are kept open, or the system would give the next file the same inode. */
export class HeldFiles {
  readonly #held = new Map<string, FileIdentity & { descriptor: number }>();

  /** Remembers what is at `path` now, or that nothing is. */
  hold(path: string): void {
    this.#release(path);
    const descriptor = openEntry(path);
    if (descriptor === undefined) return;
    const stats = fstatSync(descriptor);
    const target = stats.isSymbolicLink() ? readlinkSync(path) : undefined;
    this.#held.set(path, { descriptor, inode: stats.ino, target });
  }

  get(path: string): FileIdentity | undefined {
    return this.#held.get(path);
  }

  has(path: string): boolean {
    return this.#held.has(path);
  }

  paths(): string[] {
    return [...this.#held.keys()];
  }

  clear(): void {
    for (const path of this.paths()) this.#release(path);
  }

  #release(path: string): void {
    const held = this.#held.get(path);
    if (held) closeSync(held.descriptor);
    this.#held.delete(path);
  }
}
