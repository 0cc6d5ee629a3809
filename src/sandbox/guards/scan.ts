import { type Dirent, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { UNWATCHED_FOLDER } from '../../schema/sandbox-names.js';
import type { GuardedNames } from '../../util/guarded-names.js';
import { isWithinAny } from '../../util/paths.js';
import { entryAt, realPathOf } from '../paths.js';
import { shadowsIn } from './shadows.js';

/** What matters to the sandbox in some writable folders. */
export interface Findings {
  /** Guarded files, folders and symlinks. */
  guarded: string[];
  /** Folders that cannot be searched. A command could hide a file in one with chmod. */
  locked: string[];
  /** Folders such as `.claude`, in which guarded files belong. */
  holders: string[];
  sockets: string[];
  /** Folders that are on the PATH, or will be once their virtual environment is activated. */
  programFolders: string[];
}

interface Listing extends Findings {
  changedAt: number;
  folders: string[];
}

// Packages bring files with guarded names, and no host looks for its own among them. Git's objects are only many.
const GIT_DATA = /\/\.git\/(?:objects|refs|logs)$/;
// Git takes settings and hooks from these in any folder that looks like a repository, whatever its name.
const GIT_SETTINGS = ['config', 'config.worktree', 'commondir', 'hooks'];
// A folder can change twice within one step of its file system's clock.
const CLOCK_STEP = 2000;

/** Searches folders for guarded names. It lists again only those that have changed. */
export class GuardScanner {
  #listings = new Map<string, Listing>();

  constructor(private readonly names: GuardedNames) {}

  scan(roots: string[], searchPath: Iterable<string>): Findings {
    const findings: Findings = { guarded: [], locked: [], holders: [], sockets: [], programFolders: [...searchPath] };
    const listings = new Map<string, Listing>();
    const pending = [...roots];
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      const stats = entryAt(folder);
      if (!stats?.isDirectory()) continue;
      const earlier = this.#listings.get(folder);
      const listing = earlier?.changedAt === stats.ctimeMs ? earlier : this.#list(folder, stats.ctimeMs, stats.mode);
      if (Date.now() - stats.ctimeMs > CLOCK_STEP) listings.set(folder, listing);
      for (const path of listing.folders) pending.push(path);
      findings.guarded.push(...listing.guarded);
      findings.locked.push(...listing.locked);
      findings.holders.push(...listing.holders);
      findings.sockets.push(...listing.sockets);
      findings.programFolders.push(...listing.programFolders);
    }
    this.#listings = listings;
    const real = new Set(findings.programFolders.flatMap((folder) => realPathOf(folder) ?? []));
    const programFolders = [...real].filter((folder) => isWithinAny(folder, roots));
    // A shell finds a program in a folder that cannot be listed.
    const locked = new Set([...findings.locked, ...programFolders.filter(isUnlistable)]);
    return {
      ...findings,
      programFolders,
      locked: [...locked],
      guarded: [...findings.guarded, ...programFolders.flatMap(shadowsIn)],
    };
  }

  #list(folder: string, changedAt: number, mode: number): Listing {
    const listing: Listing = {
      changedAt,
      folders: [],
      guarded: [],
      locked: [],
      holders: [],
      sockets: [],
      programFolders: [],
    };
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EACCES' ? { ...listing, locked: [folder] } : listing;
    }
    if ((mode & 0o100) === 0) return { ...listing, locked: [folder] };
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const isRepository = basename(folder) === '.git' || (has('HEAD') && (has('objects') || has('commondir')));
    if (has('pyvenv.cfg')) listing.programFolders.push(`${folder}/bin`);
    if (has('activate') && basename(folder) === 'bin') listing.programFolders.push(folder);
    for (const entry of entries) {
      const path = `${folder === '/' ? '' : folder}/${entry.name}`;
      if (this.#isGuarded(path, entry) || (isRepository && GIT_SETTINGS.includes(entry.name)))
        listing.guarded.push(path);
      else if (entry.isSocket()) listing.sockets.push(path);
      else if (entry.isDirectory() && !GIT_DATA.test(path) && !UNWATCHED_FOLDER.test(path)) {
        listing.folders.push(path);
        if (this.names.isHolder(path)) listing.holders.push(path);
      }
    }
    return listing;
  }

  #isGuarded(path: string, entry: Dirent): boolean {
    if (this.names.isGuarded(path)) return true;
    // As a file, `.git` says where the repository is.
    return entry.isSymbolicLink() ? this.names.isGuardedAsLink(path) : entry.isFile() && basename(path) === '.git';
  }
}

function isUnlistable(folder: string): boolean {
  const stats = entryAt(folder);
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o400) === 0;
}
