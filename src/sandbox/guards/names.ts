import type { SandboxPlan } from '../../schema/sandbox.js';

// Git takes its settings and hooks from these too.
const GIT_REDIRECTS = ['.git/commondir', '.git/config.worktree'];
// The folders in which git keeps a submodule's or a worktree's part of a repository.
const INNER_REPOSITORY =
  /\/\.git\/(?:modules\/(?:(?!(?:refs|logs)\/)[^/]+\/)+|worktrees\/[^/]+\/)(?:config|config\.worktree|hooks|commondir)$/;

/** A path as a file system that ignores case and Unicode forms would compare it. */
export function folded(path: string): string {
  return /^[ -~]*$/.test(path)
    ? path.toLowerCase()
    : path
        .normalize('NFKC')
        .toUpperCase()
        .toLowerCase()
        .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

const anyOf = (runs: string[]): string =>
  runs.map((run) => folded(run).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)';

/** Tells which paths are guard and instruction files. */
export class GuardedNames {
  readonly #guarded: RegExp;
  readonly #holding: RegExp;
  readonly #markdownFolder: RegExp;
  readonly #exact: Set<string>;

  /** @param exact Absolute paths that are guarded whatever their names. */
  constructor({ names, markdownFolders }: SandboxPlan['guarded'], exact: string[]) {
    const runs = [...names, ...GIT_REDIRECTS];
    const parents = runs.flatMap((run) => [...run.matchAll(/\//g)].map(({ index }) => run.slice(0, index)));
    this.#guarded = new RegExp(`/(?:${anyOf(runs)})$|/(?:${anyOf(markdownFolders)})/.*\\.md$`, 's');
    this.#holding = new RegExp(`/(?:${anyOf(parents)})$`);
    this.#markdownFolder = new RegExp(`/(?:${anyOf(markdownFolders)})(?:/[^/.]+)?$`);
    this.#exact = new Set(exact);
  }

  isGuarded(path: string): boolean {
    const name = folded(path);
    return this.#exact.has(path) || this.#guarded.test(name) || INNER_REPOSITORY.test(name);
  }

  /** Whether a guarded name goes on below this one, as with `.claude`. */
  isHolder(path: string): boolean {
    return this.#holding.test(folded(path));
  }

  /** Whether a symlink at this path would bring guarded files with it. */
  isGuardedAsLink(path: string): boolean {
    return this.isHolder(path) || this.#markdownFolder.test(folded(path));
  }
}
