import { readdirSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin, isWithinAny } from '../../util/paths.js';
import type { Confinement } from '../backend.js';
import { gitStandIns } from '../git/stand-in.js';
import type { Protection } from '../guards/protection.js';
import { entryAt, foldersBetween } from '../paths.js';
import type { Reach } from '../reach.js';
import { DESCRIPTOR, inFolder } from './descriptors.js';
import type { OwnHome } from './own-home.js';

type Mount =
  /** `own` is a writable folder of the session's, which stands for one of the user's. */
  | { kind: 'read' | 'write' | 'own'; source: string }
  | { kind: 'link'; target: string }
  | { kind: 'closed' | 'hidden' | 'dev' | 'proc' };

const USUAL_DOT_FOLDERS = ['.cache', '.config', '.local', '.npm', '.m2', '.gem', '.bundle'];

/** Bubblewrap's options for a command's files, and the paths that must be open on their descriptors. */
export function mountOptions(
  confinement: Confinement,
  protection: Protection,
  sockets: string[],
  ownHome: OwnHome,
): { options: string[]; sources: string[] } {
  const mounts = mountsOf(confinement, protection, sockets, ownHome);
  for (const { script, places, moved, links } of gitStandIns(confinement)) {
    mounts.set(moved, { kind: 'read', source: places[0] });
    for (const place of places) mounts.set(place, { kind: 'read', source: script });
    for (const [path, target] of links) mounts.set(path, { kind: 'link', target });
  }
  const options: string[] = [];
  const sources: string[] = [];
  const sealed = mounts.has('/') ? [] : ['/'];
  const bind = (option: string, source: string, path: string): void => {
    options.push(option, String(DESCRIPTOR.firstSource + sources.length), path);
    sources.push(source);
  };

  const paths = [...mounts.keys()].sort();
  for (const path of paths) {
    const mount = mounts.get(path) as Mount;
    const base = baseOf(path, mounts);
    const below = mounts.get(base);
    if (below?.kind === 'own') clearLinksTo(path.slice(base.length), below.source);
    if ('source' in mount) {
      // A folder that something is mounted on cannot be renamed, even once that mount is covered. Left on top, such
      // mounts would make it fail to move a file between folders.
      const pinned = mount.kind === 'write' && mount.source === path ? foldersToPin(path, mounts) : [];
      if (pinned.length > 0) for (const folder of [path, ...pinned]) bind('--ro-bind-fd', folder, folder);
      bind(mount.kind === 'read' ? '--ro-bind-fd' : '--bind-fd', mount.source, path);
    } else if (mount.kind === 'link') options.push('--symlink', mount.target, path);
    else if (mount.kind === 'dev') options.push('--dev', path);
    // Root can change the kernel's settings there with no capability.
    else if (mount.kind === 'proc') options.push(process.getuid?.() === 0 ? '--ro-bind' : '--bind', path, path);
    else if (mount.kind === 'closed' || entryAt(path)?.isDirectory()) {
      options.push('--tmpfs', path);
      sealed.push(path);
    } else options.push('--ro-bind', '/dev/null', path);
  }
  return { options: [...options, ...sealed.flatMap((path) => ['--remount-ro', path])], sources };
}

/** What is at each path. Anything else is absent. */
function mountsOf(
  { plan, reach, scratch, secondScratch, cache, settings }: Confinement,
  { readOnly, reopened }: Protection,
  sockets: string[],
  ownHome: OwnHome,
): Map<string, Mount> {
  const mounts = new Map<string, Mount>();
  const above = (path: string): Mount | undefined =>
    mounts.get(path) ?? (path === '/' ? undefined : above(dirname(path)));
  const isShown = (path: string): boolean => ['read', 'write'].includes(above(path)?.kind ?? '');
  const show = (kind: 'read' | 'write' | 'own', path: string, source = path): void =>
    void mounts.set(path, { kind, source });

  for (const home of [reach.home, plan.home])
    if (home !== '/' && !isWithinAny(home, reach.write) && !reach.read.has(home)) show('own', home, ownHome.standIn());
  mounts.set('/dev', { kind: 'dev' }).set('/proc', { kind: 'proc' });
  mounts.set('/run', { kind: 'closed' });
  show('own', '/tmp', scratch);
  show('own', '/var/tmp', secondScratch);
  for (const [path, source] of [...reach.read].sort(([one], [other]) => one.length - other.length)) {
    // A symlink that is shown already needs only what it leads to.
    if (!isShown(path) && path !== source) show('read', path, source);
    else if (!isShown(source)) show('read', source);
  }
  for (const path of reach.write) show('write', path);
  for (const path of readOnly) show('read', path);
  for (const path of reopened) show('write', path);

  for (const secret of [...reach.hidden, ...sockets].filter(entryAt)) {
    const aliases = [...reach.read].flatMap(([path, source]) =>
      path !== source && mounts.has(path) && isWithin(secret, source) ? [path + secret.slice(source.length)] : [],
    );
    for (const path of [secret, ...aliases].filter(isShown)) {
      for (const other of mounts.keys()) if (isWithin(other, path)) mounts.delete(other);
      mounts.set(path, { kind: 'hidden' });
    }
  }
  show('write', cache);
  show('read', settings);
  for (const folder of reach.write.filter((path) => plan.write.includes(path)))
    closeParentOf(folder, mounts, reach, ownHome);
  return mounts;
}

/** The folder around a granted one is a stand-in. What is written there, as by `mkdir ../copy`, must fail and not be lost. */
function closeParentOf(granted: string, mounts: Map<string, Mount>, { home, hidden }: Reach, ownHome: OwnHome): void {
  const parent = dirname(granted);
  const base = baseOf(granted, mounts);
  if (mounts.get(base)?.kind !== 'own') return;
  if (parent === home) {
    mounts.set(home, { kind: 'closed' });
    for (const folder of dotFoldersOf(home))
      if (!mounts.has(folder) && !isWithinAny(folder, hidden))
        mounts.set(folder, { kind: 'own', source: ownHome.standIn(basename(folder)) });
    return;
  }
  const isForPrograms = (folder: string): boolean => dirname(folder) === home && basename(folder).startsWith('.');
  const top = foldersBetween(base, granted).find((folder) => !isForPrograms(folder) && !isWithin(home, folder));
  if (top) mounts.set(top, { kind: 'closed' });
}

/** The nearest mount above `path`. */
function baseOf(path: string, mounts: Map<string, Mount>): string {
  return foldersBetween('/', path).findLast((folder) => mounts.has(folder)) ?? '/';
}

/** Where programs expect to write their logs and settings. */
function dotFoldersOf(home: string): string[] {
  const own = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const names = [...USUAL_DOT_FOLDERS, ...own.map(({ name }) => name).filter((name) => name.startsWith('.'))];
  return names.map((name) => join(home, name));
}

/** The folders between a writable one and the mounts on it. Renaming one would carry a guarded file out of its place. */
function foldersToPin(writable: string, mounts: Map<string, Mount>): string[] {
  const routes = [...mounts.keys()]
    .filter((path) => path !== writable && isWithin(path, writable))
    .map((path) => foldersBetween(writable, path))
    .filter((folders) => !folders.some((folder) => mounts.has(folder)));
  return [...new Set(routes.flat())].sort();
}

/** Bubblewrap makes the way to a mount in the session's `own` folder, and must not follow a link left there. */
function clearLinksTo(path: string, own: string): void {
  const place = join(own, path);
  const link = [...foldersBetween(own, place), place].find((step) => entryAt(step)?.isSymbolicLink());
  if (link) inFolder(dirname(link), (folder) => unlinkSync(join(folder, basename(link))));
}
