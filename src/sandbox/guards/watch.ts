import { type FSWatcher, readlinkSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { SandboxPlan } from '../../schema/sandbox.js';
import { messageOf } from '../../util/errors.js';
import { GuardedNames } from '../../util/guarded-names.js';
import { entryOf } from '../../util/maps.js';
import { isWithin, isWithinAny } from '../../util/paths.js';
import { mayBeHostSocket } from '../linux/host-sockets.js';
import { entryAt, foldersBetween, outermost, realPathOf } from '../paths.js';
import type { Reach } from '../reach.js';
import { isBlank, isHarmless } from './harmless.js';
import { type FileIdentity, HeldFiles } from './held-files.js';
import { type Protection, protectionOf } from './protection.js';
import { type Findings, GuardScanner } from './scan.js';
import { restoreLink, setAside, unlock } from './set-aside.js';
import { isShadow, shadowsIn } from './shadows.js';

/** The commands and background jobs of a session. */
interface Jobs {
  notify(text: string): void;
  end(why: string): Promise<void>;
  /** A text that stays the same only while none of them runs. Gives nothing if one may be running now. */
  sleep(): string | undefined;
  /** Whether nobody waits for any of them. */
  areInBackground(): boolean;
}

// A program that makes a file fills it sooner. An editor waits for its user.
const LEFT_BLANK = 500;

/**
 * Keeps commands from planting guard and instruction files. A mount can protect only what exists, and a placeholder
 * for each missing name would show in the user's project. So while anything runs, what appears is renamed, unless no
 * command can have written it.
 */
export class GuardWatch {
  #rules: { key: string; names: GuardedNames; scanner: GuardScanner } | undefined;
  #roots: string[] = [];
  /** The folders that any command has had on its PATH. The user's shell has them too. */
  readonly #searchPath = new Set<string>();
  #programFolders: string[] = [];
  /** The guarded files as they were before any running command could touch them. Absent while nothing runs. */
  #known: HeldFiles | undefined;
  readonly #planted = new Set<string>();
  /** What commands made and were let keep. Later ones can change or remove it while it stays harmless. */
  readonly #tolerated = new Set<string>();
  readonly #watchers = new Map<string, FSWatcher>();
  /** The folders to which no running command can add a name. */
  readonly #closed = new HeldFiles();
  /** Since when each new name has been empty. */
  readonly #blank = new Map<string, number>();
  #sockets = new Set<string>();
  /** How the jobs slept when the last sweep began, if that left nothing undone. */
  #sleep: string | undefined;
  #sweeps: Promise<unknown> = Promise.resolve();

  constructor(private readonly jobs: Jobs) {}

  /** Starts to watch for a command that is about to run, and gives what must be mounted for it. */
  async protect(plan: SandboxPlan, { write, hidden, searchPath }: Reach): Promise<Protection> {
    await this.sweep();
    const exact = [...plan.readOnly, ...hidden];
    const key = JSON.stringify([plan.guarded, exact]);
    if (this.#rules?.key !== key) {
      if (this.#known) {
        await this.jobs.end('the list of guarded files has changed');
        await this.sweep();
        this.rest();
      }
      const names = new GuardedNames(plan.guarded, exact);
      this.#rules = { key, names, scanner: new GuardScanner(names) };
    }
    const { names, scanner } = this.#rules;
    const watched = this.#roots;
    this.#roots = outermost([...this.#roots, ...write]);
    const added = searchPath.filter((folder) => !this.#searchPath.has(folder));
    for (const folder of added) this.#searchPath.add(folder);
    const findings = this.#scan(scanner);
    const within = (paths: string[]): string[] => paths.filter((path) => isWithinAny(path, write));
    const named = write.filter((path) => [...foldersBetween('/', path), path].some((step) => names.isGuarded(step)));
    const originals = findings.guarded.filter((path) => !this.#tolerated.has(path));
    const found = findings.guarded.filter((path) => !this.#tolerated.has(path) || !isHarmless(path, originals));
    const guarded = [...found, ...named, ...plan.readOnly.filter((path) => isWithinAny(path, write))];

    // What a running command has made since the sweep, or can still write to, must not pass for the user's.
    const isNew = (path: string): boolean => !isWithinAny(path, watched);
    this.#known ??= new HeldFiles();
    for (const path of [...guarded, ...findings.locked].filter(isNew)) this.#known.hold(path);
    for (const path of within(added.flatMap((folder) => shadowsIn(realPathOf(folder) ?? folder))))
      if (!this.#known.has(path)) this.#known.hold(path);
    this.#watch(findings);
    const [locked, holders] = [
      within(findings.locked),
      within(findings.holders).filter((path) => names.isClosed(path)),
    ];
    for (const folder of holders.filter(isNew)) this.#closed.hold(folder);
    for (const socket of findings.sockets.filter(isNew)) this.#sockets.add(socket);
    return protectionOf({ guarded: within(guarded), locked, holders, sockets: within(findings.sockets) }, write);
  }

  /** Undoes what no mount could prevent. */
  sweep(): Promise<void> {
    const sweep = this.#sweeps.then(() => this.#sweep());
    this.#sweeps = sweep.catch(() => {});
    return sweep;
  }

  /** Whether a write to `path`, or with `anything` one near it, could be taken for a command's. */
  wouldSetAside(path: string, anything: boolean): boolean {
    const real = realPathOf(path) ?? path;
    if (anything) return this.#roots.some((root) => isWithin(real, root) || isWithin(root, real));
    const guarded = [...foldersBetween('/', path), path].find((step) => this.#rules?.names.isGuarded(step));
    if (!guarded || !isWithinAny(guarded, this.#roots)) return false;
    return !this.#known?.has(guarded) && !this.#isOutOfReach(guarded);
  }

  async #sweep(): Promise<void> {
    const [before, start] = [this.#sleep, this.jobs.sleep()];
    this.#sleep = undefined;
    let haveSlept = before !== undefined && before === start;
    let why: string | undefined;
    try {
      why = this.#undo(() => (haveSlept &&= this.jobs.sleep() === before));
    } catch (error) {
      haveSlept = false;
      why = `their folders could not be searched: ${messageOf(error)}`;
    }
    if (why === undefined) {
      this.#sleep = start;
      return;
    }
    haveSlept &&= this.jobs.sleep() === before;
    await this.jobs.end(why);
    const end = this.jobs.sleep();
    this.#undo(() => haveSlept);
    this.#sleep = end;
  }

  rest(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#planted.clear();
    this.#closed.clear();
    this.#blank.clear();
    this.#known?.clear();
    this.#known = undefined;
    this.#roots = [];
  }

  /**
   * Gives a reason if the running commands can no longer be kept from a guarded file.
   *
   * @param haveSlept Whether none of them has run since the last sweep.
   */
  #undo(haveSlept: () => boolean): string | undefined {
    if (!this.#known || !this.#rules) return undefined;
    const findings = this.#scan(this.#rules.scanner);
    const unlocked = findings.locked.filter((folder) => !this.#known?.has(folder) && unlock(folder));
    const paths = new Set([...findings.guarded, ...this.#known.paths()]);
    for (const path of this.#blank.keys()) if (!paths.has(path)) this.#blank.delete(path);
    const reasons = [...paths].map((path) => {
      try {
        return this.#inspect(path, haveSlept);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
        return `${path} could not be set aside: ${messageOf(error)}`;
      }
    });
    this.#watch(findings);
    return [...reasons, this.#newSocket(findings), unlocked.length > 0 ? this.#undo(haveSlept) : undefined].find(
      Boolean,
    );
  }

  #scan(scanner: GuardScanner): Findings {
    const findings = scanner.scan(this.#roots, this.#searchPath);
    this.#programFolders = findings.programFolders;
    // It stays on the user's PATH if a command removes what shows it to be a virtual environment.
    for (const folder of findings.programFolders) this.#searchPath.add(folder);
    return findings;
  }

  /** Only the sockets that were there when a command started are hidden from it. */
  #newSocket({ sockets }: Findings): string | undefined {
    const added = sockets.filter((path) => !this.#sockets.has(path));
    this.#sockets = new Set(sockets);
    const foreign = added.find(mayBeHostSocket);
    return foreign && `a program outside opened the socket ${foreign}, and they could have reached it`;
  }

  #isOutOfReach(path: string): boolean {
    const folder = dirname(path);
    return this.#closed.has(folder) && this.#closed.get(folder)?.inode === entryAt(folder)?.ino;
  }

  #inspect(path: string, haveSlept: () => boolean): string | undefined {
    const before = this.#known?.get(path);
    const now = identityAt(path);
    if (before?.target === undefined ? now?.inode === before?.inode : now?.target === before.target) return undefined;
    const accept = (): void => this.#known?.hold(path);
    const acceptUnprotected = (how: string): string | undefined => {
      accept();
      return this.#known?.has(path) ? `${path} was ${how}, and they could have changed the new file` : undefined;
    };

    if (this.#isOutOfReach(path) && now?.target === undefined) return void accept();
    if (before?.target !== undefined) {
      if (haveSlept() || this.#isOutOfReach(path)) return acceptUnprotected('replaced from outside');
      if (now) setAside(path, 'It took the place of a link that no confined command may change.');
      restoreLink(path, before.target);
      this.jobs.notify(`Put back the link ${path}, which no confined command may change.`);
      return this.#again(path);
    }
    // Only a program outside can have done this, and it took the read-only mount off.
    if (before) return acceptUnprotected('replaced from outside');
    if (isHarmless(path, this.#known?.paths() ?? [])) {
      // The project's own repository is better kept read-only than set aside.
      if (!this.#roots.some((root) => dirname(path) === join(root, '.git'))) this.#tolerated.add(path);
      return undefined;
    }
    const isEmpty = isBlank(path);
    if (isEmpty && Date.now() - entryOf(this.#blank, path, Date.now) < LEFT_BLANK) return undefined;
    if (haveSlept() || this.#isOutOfReach(path)) return acceptUnprotected('added from outside');
    if (isEmpty) return `${path} is new and empty, and they could have filled it`;
    const kind = this.#isShadow(path)
      ? "a program that would start in place of the system's"
      : 'a guard or instruction file';
    const why = `It appeared while a confined command ran, and none may make ${kind}. To keep it, the user can rename it back when none is running.`;
    this.jobs.notify(`Renamed ${path} to ${setAside(path, why)}. ${why}`);
    // It may be the user's, whose next try should then succeed.
    return this.#again(path) ?? (this.jobs.areInBackground() ? `they may have made ${path}` : undefined);
  }

  /** A command that keeps at it would sooner or later have its file loaded. */
  #again(path: string): string | undefined {
    if (this.#planted.has(path)) return `they made ${path} again`;
    this.#planted.add(path);
    return undefined;
  }

  /** Where a running host or editor may load a file at once, the next sweep would come too late. */
  #watch({ guarded, holders, programFolders }: Findings): void {
    for (const folder of new Set([...this.#roots, ...holders, ...programFolders, ...guarded.map(dirname)])) {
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

  #isShadow(path: string): boolean {
    return this.#programFolders.includes(dirname(path)) && isShadow(basename(path));
  }

  #changed(path: string): void {
    const names = this.#rules?.names;
    if (!names?.isGuarded(path) && !names?.isHolder(path) && !this.#isShadow(path)) return;
    this.sweep().catch((error) => this.jobs.end(messageOf(error)));
  }
}

function identityAt(path: string): FileIdentity | undefined {
  const stats = entryAt(path);
  return stats && { inode: stats.ino, target: stats.isSymbolicLink() ? readlinkSync(path) : undefined };
}
