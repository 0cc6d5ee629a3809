// Runs in the sandbox, before a git command that may change files or settings. The build makes it one file.
import { accessSync, constants, existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { OUTSIDE_MARK, UNWATCHED_FOLDER } from '../../schema/sandbox-names.js';
import { messageOf } from '../../util/errors.js';
import { GuardedNames } from '../../util/guarded-names.js';
import { isWithinAny } from '../../util/paths.js';
import { smallFileAt } from '../../util/small-file.js';
import { notice } from '../notice.js';
import { entryAt, foldersBetween } from '../paths.js';
import { GitCall } from './call.js';
import { branchNamed, changedFiles, inTree } from './changed-files.js';
import { Blocked, changesSettings, runOnCopy } from './settings-copy.js';
import { type GitContext, GO_ON } from './stand-in.js';

const MOST_NAMED = 5;
const CLOCK_TICK = 10;

const [contextFile = '', program = '', ...words] = process.argv.slice(2);
const context: GitContext = JSON.parse(readFileSync(contextFile, 'utf8'));
const names = new GuardedNames(context.guarded, context.readOnly);
const git = new GitCall(program, words);

function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? isReadOnly(dirname(path)) : code === 'EROFS';
  }
}

/** Whether a file could not be replaced, or would be set aside. */
function isLocked(path: string): boolean {
  if (!isWithinAny(path, context.write)) return false;
  if (isReadOnly(path) || isReadOnly(dirname(path))) return true;
  const steps = [...foldersBetween('/', path), path];
  return steps.some((step) => names.isGuarded(step)) && !steps.some((step) => UNWATCHED_FOLDER.test(step));
}

function refuseLocked(top: string, files: string[]): void {
  // Git lists a repository within this one as a folder.
  const lockedAt = (file: string): string[] =>
    file.endsWith('/') ? irremovableIn(join(top, file)) : isLocked(join(top, file)) ? [file] : [];
  refuse(files.flatMap(lockedAt));
}

function refuse(paths: string[]): void {
  if (paths.length > 0) throw new Blocked(paths);
}

/** What would be left if this folder were removed. */
function irremovableIn(folder: string): string[] {
  if (!entryAt(folder)?.isDirectory() || UNWATCHED_FOLDER.test(folder)) return [];
  if (isReadOnly(folder)) return [folder];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return irremovableIn(path);
    return (entry.isSymbolicLink() ? names.isGuardedAsLink(path) : isReadOnly(path)) ? [path] : [];
  });
}

/** Elsewhere a folder cannot be written, is only the session's own, or only seems to be missing. */
const isOutOfReach = (path: string): boolean => !isWithinAny(path, [...context.write, '/tmp']) || isReadOnly(path);

function checkWorktrees(top: string, common: string): void {
  const options = git.words('-b -B --reason --expire');
  const [action, path = '', other] = options.operands;
  const located = (name: string): string => resolve(top, git.ask('rev-parse', '--show-prefix'), name);
  const records = worktreeRecords(common);
  if (action === 'add' || action === 'move')
    refuse([located(action === 'add' ? path : (other ?? ''))].filter(isOutOfReach));
  if (action === 'add' && !options.has('--no-checkout')) checkNewWorktree(top, located(path), other);
  if (action === 'remove' || action === 'move') {
    const named = records.filter(({ folder }) => folder === located(path));
    refuseRemoval(named.length > 0 ? named : records.filter(({ folder }) => folder.endsWith(`/${path}`)));
  }
  if (action === 'prune' && !options.has('-n --dry-run')) {
    const plan = git.complaint('worktree', ...git.args, '--dry-run');
    refuseRemoval(records.filter(({ record }) => plan.includes(`worktrees/${basename(record)}: `)));
  }
}

interface Worktree {
  /** Its folder in the repository. */
  record: string;
  folder: string;
}

function worktreeRecords(common: string): Worktree[] {
  const all = join(common, 'worktrees');
  return (existsSync(all) ? readdirSync(all) : []).map((name) => {
    const record = join(all, name);
    const pointer = smallFileAt(join(record, 'gitdir'))?.toString().trim();
    return { record, folder: pointer ? dirname(resolve(record, pointer)) : record };
  });
}

function refuseRemoval(worktrees: Worktree[]): void {
  refuse(
    worktrees.flatMap(({ record, folder }) =>
      isOutOfReach(folder) ? [folder] : [folder, record].flatMap(irremovableIn),
    ),
  );
}

/** A new work tree may hold exact copies of the guarded files of the one that it lies in. */
function checkNewWorktree(top: string, folder: string, name: string | undefined): void {
  const options = git.words('-b -B --reason');
  const commit = branchNamed(git, name ?? (options.has('-b -B -d --detach') ? 'HEAD' : basename(folder))) ?? 'HEAD';
  const differing = new Set(git.list('diff', '--name-only', '--no-renames', '-z', commit, '--'));
  const files = inTree(git, commit).filter((file) => differing.has(file) || !isWithinAny(folder, [top]));
  refuseLocked(folder, files);
}

/** What a repository holds is known only once it is here. So a clone that brings a guarded file is taken back. */
async function clone(): Promise<number> {
  const trace = `/tmp/git-clone-${process.pid}`;
  const startedAt = Date.now();
  try {
    const status = await git.run({ GIT_TRACE2_EVENT: trace });
    const events = existsSync(trace) ? readFileSync(trace, 'utf8').trim().split('\n') : [];
    const top: string | undefined = events.map((line) => JSON.parse(line)).find(isOwnWorktree)?.worktree;
    // Only what this very call has made may be removed.
    const isNew = (path: string): boolean => (entryAt(path)?.birthtimeMs ?? 0) > startedAt - CLOCK_TICK;
    if (status !== 0 || !top || !isNew(join(top, '.git'))) return status;
    const locked = inTree(new GitCall(program, ['-C', top]), 'HEAD').filter((file) => isLocked(join(top, file)));
    if (locked.length === 0) return status;
    // Git clones only into an empty folder.
    for (const name of readdirSync(top)) rmSync(join(top, name), { recursive: true, force: true });
    if (isNew(top)) rmdirSync(top);
    throw new Blocked(locked);
  } finally {
    rmSync(trace, { force: true });
  }
}

/** The programs that a clone starts write to its trace too, under a longer id. */
function isOwnWorktree({ event, sid }: { event: string; sid: string }): boolean {
  return (
    event === 'def_repo' && sid.split('/').length === (process.env.GIT_TRACE2_PARENT_SID?.split('/').length ?? 0) + 1
  );
}

async function check(): Promise<number> {
  if (git.subcommand === 'clone') return clone();
  const [common = '', top] = git.path('--git-common-dir', '--show-toplevel').split('\n');
  if (top && isWithinAny(top, context.write)) {
    if (git.subcommand === 'worktree') checkWorktrees(top, common);
    refuseLocked(top, changedFiles(git));
  }
  const config = join(common, 'config');
  if (isWithinAny(config, context.write) && isReadOnly(config) && changesSettings(git, config))
    return runOnCopy(git, common, context.socket);
  return git.input ? git.run() : GO_ON;
}

function explain({ what }: Blocked): string {
  const more = what.length > MOST_NAMED ? ` and ${what.length - MOST_NAMED} more` : '';
  return (
    `"git ${git.subcommand}" changed nothing. It would have to change ${what.slice(0, MOST_NAMED).join(', ')}${more}, which no command in the sandbox may. ` +
    `To get it done, run it in a line of its own that ends in "${OUTSIDE_MARK}". The user is then asked to approve it.`
  );
}

check().then(process.exit, (error) => {
  notice(error instanceof Blocked ? explain(error) : `git ${git.subcommand}: ${messageOf(error)}`);
  process.exit(1);
});
