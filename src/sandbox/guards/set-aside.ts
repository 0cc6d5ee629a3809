import { chmodSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inFolder } from '../linux/descriptors.js';
import { entryAt } from '../paths.js';

/**
 * Renames a file to what no host loads, and gives that name. The user may have written it, and sees no command's
 * output. So it is kept, with a note beside it.
 */
export function setAside(path: string, why: string): string {
  return changing(dirname(path), (folder) => {
    const name = basename(path);
    let aside = `${name}.set-aside`;
    for (let count = 2; entryAt(join(folder, aside)); count += 1) aside = `${name}.set-aside-${count}`;
    renameSync(join(folder, name), join(folder, aside));
    const note = join(folder, `${aside}.txt`);
    if (!entryAt(note)) writeFileSync(note, `Zonegate renamed ${name} to ${aside}. ${why}\n`, { flag: 'wx' });
    return aside;
  });
}

export function restoreLink(path: string, target: string): void {
  changing(dirname(path), (folder) => symlinkSync(target, join(folder, basename(path))));
}

/** Lets the owner list a folder again, so that it can be searched. Gives whether that changed anything. */
export function unlock(folder: string): boolean {
  return inFolder(folder, (held) => {
    const { uid, mode } = statSync(held);
    const isLockedByOwner = uid === process.getuid?.() && (mode & 0o500) !== 0o500;
    if (isLockedByOwner) chmodSync(held, mode | 0o500);
    return isLockedByOwner;
  });
}

/** A command may have taken the write permission off the folder. */
function changing<Result>(folder: string, change: (heldFolder: string) => Result): Result {
  return inFolder(folder, (held) => {
    const { mode } = statSync(held);
    if ((mode & 0o300) !== 0o300) chmodSync(held, mode | 0o300);
    return change(held);
  });
}
