import { type FSWatcher, readlinkSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SandboxPlan } from '../../schema/sandbox.js';
import { messageOf } from '../../util/errors.js';
import { isWithinAny } from '../../util/paths.js';
import { entryAt, foldersBetween, outermost } from '../paths.js';
import type { Reach } from '../reach.js';
import { isHarmless, isPlainGitFile } from './harmless.js';
import { GuardedNames } from './names.js';
import { type Protection, protectionOf } from './protection.js';
import { type Findings, GuardScanner } from './scan.js';
import { restoreLink, setAside, unlock } from './set-aside.js';

/** A guarded file as it was before any running command could touch it. */
interface Known {
  inode: number;
  /** Of a symlink. */
  target: string | undefined;
}

/**
 * Keeps commands from planting guard and instruction files. A mount can protect only what exists, and a placeholder
 * for each missing name would show in the user's project. So while anything runs, what appears is renamed.
 */
export class GuardWatch {
  #rules: { key: string; names: GuardedNames; scanner: GuardScanner } | undefined;
  #roots: string[] = [];
  /** Absent while nothing runs. What appears then is the user's. */
  #known: Map<string, Known> | undefined;
  readonly #planted = new Set<string>();
  /** What commands made and were let keep. Later ones can change or remove it while it stays harmless. */
  readonly #tolerated = new Set<string>();
  readonly #watchers = new Map<string, FSWatcher>();

  constructor(
    private readonly notify: (text: string) => void,
    private readonly endJobs: (why: string) => Promise<void>,
  ) {}

  /** Starts to watch for a command that is about to run, and gives what must be mounted for it. */
  async protect(plan: SandboxPlan, { write, hidden }: Reach): Promise<Protection> {
    await this.sweep();
    const exact = [...plan.readOnly, ...hidden];
    const key = JSON.stringify([plan.guarded, exact]);
    if (this.#rules?.key !== key) {
      if (this.#known) {
        await this.endJobs('the list of guarded files has changed');
        await this.sweep();
        this.rest();
      }
      const names = new GuardedNames(plan.guarded, exact);
      this.#rules = { key, names, scanner: new GuardScanner(names) };
    }
    const { names, scanner } = this.#rules;
    const watched = this.#roots;
    this.#roots = outermost([...this.#roots, ...write]);
    const findings = scanner.scan(this.#roots);
    const within = (paths: string[]): string[] => paths.filter((path) => isWithinAny(path, write));
    const named = write.filter((path) => [...foldersBetween('/', path), path].some((step) => names.isGuarded(step)));
    const originals = findings.guarded.filter((path) => !this.#tolerated.has(path));
    const found = findings.guarded.filter((path) => !this.#tolerated.has(path) || !isHarmless(path, originals));
    const guarded = [...found, ...named, ...plan.readOnly.filter((path) => isWithinAny(path, write))];

    // What a running command has made since the sweep, or can still write to, must not pass for the user's.
    const isNew = (path: string): boolean => !isWithinAny(path, watched);
    this.#known ??= new Map();
    for (const path of [...guarded, ...findings.locked].filter(isNew)) {
      const known = knownAt(path);
      if (known) this.#known.set(path, known);
    }
    this.#watch(findings);
    const [locked, holders] = [
      within(findings.locked),
      within(findings.holders).filter((path) => names.isClosed(path)),
    ];
    return protectionOf({ guarded: within(guarded), locked, holders, sockets: within(findings.sockets) }, write);
  }

  /** Undoes what no mount could prevent. */
  async sweep(): Promise<void> {
    let why: string | undefined;
    try {
      why = this.#undo();
    } catch (error) {
      why = `their folders could not be searched: ${messageOf(error)}`;
    }
    if (why === undefined) return;
    await this.endJobs(why);
    this.#undo();
  }

  rest(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#planted.clear();
    this.#known = undefined;
    this.#roots = [];
  }

  /** Gives a reason if the running commands can no longer be kept from a guarded file. */
  #undo(): string | undefined {
    if (!this.#known || !this.#rules) return undefined;
    const findings = this.#rules.scanner.scan(this.#roots);
    const unlocked = findings.locked.filter((folder) => !this.#known?.has(folder) && unlock(folder));
    const paths = new Set([...findings.guarded, ...this.#known.keys()]);
    const reasons = [...paths].map((path) => {
      try {
        return this.#inspect(path);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
        return `${path} could not be set aside: ${messageOf(error)}`;
      }
    });
    this.#watch(findings);
    return [...reasons, unlocked.length > 0 ? this.#undo() : undefined].find(Boolean);
  }

  #inspect(path: string): string | undefined {
    const before = this.#known?.get(path);
    const now = knownAt(path);
    if (before?.target !== undefined) {
      if (now?.target === before.target) return undefined;
      if (now) setAside(path);
      restoreLink(path, before.target);
      this.notify(`Put back the link ${path}, which no confined command may change.`);
      return this.#again(path);
    }
    if (before) {
      if (now?.inode === before.inode) return undefined;
      // Only a program outside can have done this, and it took the read-only mount off.
      this.#known?.delete(path);
      if (!now || isPlainGitFile(path)) return undefined;
      this.#known?.set(path, now);
      return `${path} was replaced from outside, and they could have changed the new file`;
    }
    if (!now) return undefined;
    if (isHarmless(path, [...(this.#known?.keys() ?? [])])) {
      // The project's own repository is better kept read-only than set aside.
      if (!this.#roots.some((root) => dirname(path) === join(root, '.git'))) this.#tolerated.add(path);
      return undefined;
    }
    this.notify(
      `Renamed ${path} to ${setAside(path)}. It appeared while a confined command ran, and none may make a guard or instruction file. To keep it, the user can rename it back when none is running.`,
    );
    return this.#again(path);
  }

  /** A command that keeps at it would sooner or later have its file loaded. */
  #again(path: string): string | undefined {
    if (this.#planted.has(path)) return `they made ${path} again`;
    this.#planted.add(path);
    return undefined;
  }

  /** Where a running host or editor may load a file at once, the next sweep would come too late. */
  #watch({ guarded, holders }: Findings): void {
    for (const folder of new Set([...this.#roots, ...holders, ...guarded.map(dirname)])) {
      if (this.#watchers.has(folder) || !entryAt(folder)?.isDirectory()) continue;
      try {
        const watcher = watch(folder, (_, name) => this.#changed(join(folder, name ?? '')));
        this.#watchers.set(
          folder,
          watcher.on('error', () => watcher.close()),
        );
      } catch {
        // The system has run out of watches. The sweeps still cover this folder.
      }
    }
  }

  #changed(path: string): void {
    const names = this.#rules?.names;
    if (!names?.isGuarded(path) && !names?.isHolder(path)) return;
    this.sweep().catch((error) => this.endJobs(messageOf(error)));
  }
}

function knownAt(path: string): Known | undefined {
  const stats = entryAt(path);
  return stats && { inode: stats.ino, target: stats.isSymbolicLink() ? readlinkSync(path) : undefined };
}
