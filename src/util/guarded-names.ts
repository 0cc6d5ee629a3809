import { foldedName } from './folded-name.js';

/** Runs of path segments. */
type NameLists = Record<'names' | 'markdownFolders' | 'closedFolders', string[]>;

const anyOf = (runs: string[]): string =>
  runs.map((run) => foldedName(run).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)';

/** Tells which paths are guard and instruction files. */
export class GuardedNames {
  readonly #guarded: RegExp;
  readonly #holding: RegExp;
  readonly #markdownFolder: RegExp;
  readonly #closed: RegExp;
  readonly #exact: Set<string>;

  /** @param exact Absolute paths that are guarded whatever their names. */
  constructor({ names, markdownFolders, closedFolders }: NameLists, exact: string[]) {
    const parents = names.flatMap((run) => [...run.matchAll(/\//g)].map(({ index }) => run.slice(0, index)));
    this.#guarded = new RegExp(`/(?:${anyOf(names)})$|/(?:${anyOf(markdownFolders)})/.*\\.md$`, 's');
    this.#holding = new RegExp(`/(?:${anyOf(parents)})$`);
    this.#markdownFolder = new RegExp(`/(?:${anyOf(markdownFolders)})(?:/[^/.]+)?$`);
    this.#closed = new RegExp(`/(?:${anyOf(closedFolders)})$`);
    this.#exact = new Set(exact);
  }

  isGuarded(path: string): boolean {
    return this.#exact.has(path) || this.#guarded.test(foldedName(path));
  }

  /** Whether a guarded name goes on below this one, as with `.claude`. */
  isHolder(path: string): boolean {
    return this.#holding.test(foldedName(path));
  }

  /** Whether a host's settings belong in this folder. It may load them at once, so no name may be added. */
  isClosed(path: string): boolean {
    return this.#closed.test(foldedName(path));
  }

  /** Whether a symlink at this path would bring guarded files with it. */
  isGuardedAsLink(path: string): boolean {
    return path.includes('/.git/') || this.isHolder(path) || this.#markdownFolder.test(foldedName(path));
  }
}
