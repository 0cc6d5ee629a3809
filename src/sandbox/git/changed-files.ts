import { existsSync, readFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { entryAt } from '../paths.js';
import type { GitCall, Words } from './call.js';

/** Gives the files that a call may write or remove, from the top of its work tree. */
type Forecast = (git: GitCall) => string[];

const NAMES = ['--name-only', '--no-renames', '--ignore-submodules', '-z'];
const MERGE_VALUES = '-s --strategy -X --strategy-option --cleanup';
export const NEW_BRANCH = '-b -B -c -C --create --force-create';

const between = (git: GitCall, from: string, to: string): string[] => git.list('diff', ...NAMES, from, to, '--');
const staged = (git: GitCall): string[] => git.list('diff', ...NAMES, '--cached');
const listed = (git: GitCall, ...args: string[]): string[] => git.list('ls-files', '-z', '--full-name', ...args);
const inCommits = (git: GitCall, ...args: string[]): string[] => git.list('log', '--format=', ...NAMES, ...args, '--');
export const inTree = (git: GitCall, tree: string): string[] =>
  git.list('ls-tree', '-r', '--full-tree', '--name-only', '-z', tree);

/** The files that are not as in `tree`, or with none, as in the index. */
function unlike(git: GitCall, tree?: string, paths: string[] = []): string[] {
  const differing = (...args: string[]): string[] => git.list('diff', ...NAMES, ...args, '--', ...paths);
  // Git also rewrites a file if only the index differs.
  return tree ? [...differing(tree), ...differing('--cached', tree), ...differing()] : differing();
}

/** The files that change when HEAD moves to `commit`. */
function towards(git: GitCall, commit: string): string[] {
  return git.resolve('HEAD') ? between(git, 'HEAD', commit) : inTree(git, commit);
}

function stateOf(git: GitCall, ...files: string[]): string {
  const found = files.map((file) => git.path('--git-path', file)).find(existsSync);
  return found ? readFileSync(found, 'utf8').trim() : '';
}

function pathsOf(git: GitCall, words: Words, operands = words.operands): string[] {
  const file = words.value('--pathspec-from-file');
  if (!file) return [...operands, ...(words.paths ?? [])];
  const list = contentOf(git, file).toString();
  return list.split(words.has('--pathspec-file-nul') ? '\0' : /\r?\n/).filter(Boolean);
}

const folderOf = (git: GitCall): string => join(git.path('--show-toplevel'), git.ask('rev-parse', '--show-prefix'));

function contentOf(git: GitCall, file: string): Buffer {
  if (file !== '-') return readFileSync(resolve(folderOf(git), file));
  git.input ??= readFileSync(0);
  return git.input;
}

function autostashed(git: GitCall, words: Words): string[] {
  const isSet = (): boolean => git.ask('config', '--bool', `${git.subcommand}.autostash`) === 'true';
  return words.has('--autostash') || (!words.has('--no-autostash') && isSet()) ? unlike(git, 'HEAD') : [];
}

/** The files of the commits that a rebase or a cherry-pick has still to apply. */
function stillToDo(git: GitCall, file: string): string[] {
  const steps = stateOf(git, file).matchAll(/^[a-z]+ (?:-[cC] )?([0-9a-f]{4,})\b/gm);
  const commits = [...steps].map(([, id = '']) => id);
  return commits.length > 0 ? inCommits(git, '--no-walk', '-m', ...commits) : [];
}

/** The commit that a name stands for, where git would also try the remotes' branches. */
export function branchNamed(git: GitCall, name: string | undefined): string | undefined {
  if (!name) return undefined;
  const remote = (): string[] =>
    git.ask('for-each-ref', '--format=%(objectname)', `refs/remotes/*/${name}`).split('\n');
  return git.resolve(name) ?? (remote()[0] || undefined);
}

const checkout: Forecast = (git) => {
  const words = git.words(`${NEW_BRANCH} --orphan --conflict --pathspec-from-file`);
  const [first, ...rest] = words.operands;
  const commit = branchNamed(git, first);
  const paths = pathsOf(git, words, commit ? rest : words.operands);
  if (git.subcommand === 'checkout' && (paths.length > 0 || words.has('-p --patch'))) {
    const files = unlike(git, commit, paths);
    if (!commit || words.has('--no-overlay')) return files;
    const kept = new Set(inTree(git, commit));
    return files.filter((file) => kept.has(file));
  }
  if (git.subcommand === 'switch' && words.has('--orphan')) return listed(git, ':/');
  if (words.has('-f --force --discard-changes')) return unlike(git, commit ?? 'HEAD');
  return commit ? towards(git, commit) : [];
};

const restore: Forecast = (git) => {
  const words = git.words('-s --source --conflict --pathspec-from-file');
  const isStaged = words.has('-S --staged');
  if (isStaged && !words.has('-W --worktree')) return [];
  return unlike(git, git.resolve(words.value('-s --source') ?? (isStaged ? 'HEAD' : undefined)), pathsOf(git, words));
};

const reset: Forecast = (git) => {
  const words = git.words();
  if (!words.has('--hard --merge --keep')) return [];
  const commit = git.resolve(words.operands[0] ?? 'HEAD');
  if (!commit) return words.operands.length > 0 ? [] : staged(git);
  if (words.has('--hard')) return unlike(git, commit);
  return [...towards(git, commit), ...(words.has('--merge') ? staged(git) : [])];
};

const stash: Forecast = (git) => {
  const words = git.words('-m --message --pathspec-from-file');
  const [action = 'push', ...rest] = git.args[0]?.startsWith('-') ? ['push', ...words.operands] : words.operands;
  if (action === 'push' || action === 'save') {
    const paths = action === 'push' ? pathsOf(git, words, rest) : [];
    const changed = words.has('-S --staged') ? staged(git) : unlike(git, 'HEAD', paths);
    if (!words.has('-u --include-untracked -a --all')) return changed;
    const ignoring = words.has('-a --all') ? [] : ['--exclude-standard'];
    return [...changed, ...listed(git, '--others', ...ignoring, '--', ...(paths.length > 0 ? paths : [':/']))];
  }
  if (!['pop', 'apply', 'branch'].includes(action)) return [];
  const name = rest[action === 'branch' ? 1 : 0] ?? '0';
  const entry = git.resolve(/^\d+$/.test(name) ? `stash@{${name}}` : name);
  if (!entry) return [];
  const base = `${entry}^1`;
  return [
    ...between(git, base, entry),
    ...inTree(git, `${entry}^3`),
    ...(action === 'branch' ? towards(git, base) : []),
  ];
};

const merge: Forecast = (git) => {
  const words = git.words(`-m --message -F --file --into-name ${MERGE_VALUES}`);
  if (words.has('--abort')) return staged(git);
  if (words.has('--continue --quit')) return [];
  const names = [...words.operands, ...(words.paths ?? [])];
  const incoming = (names.length > 0 ? names : ['@{upstream}']).flatMap((name) => {
    const commit = git.resolve(name);
    if (!commit) return [];
    const differing = towards(git, commit);
    const bases = git.ask('merge-base', '--all', 'HEAD', commit).split('\n').filter(Boolean);
    const theirs = new Set(
      bases.length > 0 ? bases.flatMap((base) => between(git, base, commit)) : inTree(git, commit),
    );
    return differing.filter((file) => theirs.has(file));
  });
  return [...incoming, ...autostashed(git, words)];
};

const rebase: Forecast = (git) => {
  const words = git.words(`--onto -x --exec -C --empty --whitespace ${MERGE_VALUES}`);
  if (words.has('--abort')) return unlike(git, stateOf(git, 'rebase-merge/orig-head', 'rebase-apply/orig-head'));
  if (words.has('--continue --skip'))
    return [...stillToDo(git, 'rebase-merge/git-rebase-todo'), ...(words.has('--skip') ? unlike(git, 'HEAD') : [])];
  if (words.has('--quit --edit-todo --show-current-patch')) return [];

  const operands = [...words.operands, ...(words.paths ?? [])];
  const upstream = words.has('--root') ? undefined : git.resolve(operands.shift() ?? '@{upstream}');
  const branch = git.resolve(operands[0] ?? 'HEAD');
  if (!branch || !(upstream || words.has('--root'))) return [];
  const fork = upstream && git.ask('merge-base', upstream, branch);
  const onto = git.resolve(words.value('--onto')) ?? (words.has('--keep-base') ? fork : upstream);
  const before = [...towards(git, branch), ...autostashed(git, words)];
  const rewrites = words.has('-i --interactive -f --force-rebase --no-ff --autosquash -x --exec --signoff --root');
  const isUpToDate = onto === fork && !rewrites && !git.ask('rev-list', '--merges', `${upstream}..${branch}`);
  if (isUpToDate) return before;
  return [
    ...before,
    ...(onto ? towards(git, onto) : []),
    ...inCommits(git, upstream ? `${upstream}..${branch}` : branch),
  ];
};

const pick: Forecast = (git) => {
  const words = git.words('-m --mainline --strategy -X --strategy-option --cleanup');
  if (words.has('--abort')) return [...staged(git), ...between(git, 'HEAD', stateOf(git, 'sequencer/head') || 'HEAD')];
  // The first step in the list is the one that stopped.
  if (words.has('--continue --skip'))
    return [...stillToDo(git, 'sequencer/todo'), ...(words.has('--skip') ? staged(git) : [])];
  const commits = words.operands.map((name) => (name === '-' ? '@{-1}' : name));
  return commits.length > 0 ? inCommits(git, '--no-walk', '-m', ...commits) : [];
};

const patch: Forecast = (git) => {
  const words = git.words('-p -C --directory --exclude --include --whitespace --patch-format --build-fake-ancestor');
  if (words.has('--abort')) return [...staged(git), ...between(git, 'HEAD', 'ORIG_HEAD')];
  if (words.has('--continue --resolved --skip --quit --show-current-patch --cached')) return [];
  if (words.has('--check --stat --numstat --summary') && !words.has('--apply')) return [];
  const options = ['-p', '--directory', '--exclude', '--include'].flatMap((flag) => {
    const value = words.value(flag);
    return value === undefined ? [] : [flag, value];
  });
  const files = pathsOf(git, words);
  if (files.length === 0 || files.includes('-')) contentOf(git, '-');
  const top = git.subcommand === 'am' ? ['-C', git.path('--show-toplevel')] : [];
  const patches = files.map((file) => (file === '-' ? file : resolve(folderOf(git), file)));
  // Of a renamed file, each direction tells one name.
  return [[], ['--reverse']]
    .flatMap((direction) => git.list(...top, 'apply', '--numstat', '-z', ...direction, ...options, '--', ...patches))
    .map((line) => line.replace(/^\S+\t\S+\t/, ''));
};

const remove: Forecast = (git) => {
  const words = git.words('--pathspec-from-file');
  const paths = words.has('--cached -n --dry-run') ? [] : pathsOf(git, words);
  return paths.length > 0 ? listed(git, '--', ...paths) : [];
};

const move: Forecast = (git) => {
  const words = git.words();
  const [top, folder] = [git.path('--show-toplevel'), folderOf(git)];
  const sources = pathsOf(git, words).map((path) => resolve(folder, path));
  const destination = sources.pop();
  if (!destination || words.has('-n --dry-run')) return [];
  return sources.flatMap((source) => {
    const moved = entryAt(destination)?.isDirectory() ? join(destination, basename(source)) : destination;
    return listed(git, '--', source).flatMap((file) => [
      file,
      relative(top, moved + join(top, file).slice(source.length)),
    ]);
  });
};

const clean: Forecast = (git) => {
  const words = git.words('-e --exclude');
  if (words.has('-n --dry-run -i --interactive')) return [];
  const end = git.args.includes('--') ? git.args.indexOf('--') : git.args.length;
  const args = [...git.args.slice(0, end), '--no-quiet', ...git.args.slice(end)];
  const plan = git.ask('-c', 'core.quotepath=false', 'clean', '--dry-run', ...args);
  const paths = [...plan.matchAll(/^Would remove (.*)$/gm)].map(([, path]) => `:(literal)${path}`);
  return paths.length > 0 ? listed(git, '--others', '--', ...paths) : [];
};

const readTree: Forecast = (git) => {
  const words = git.words('--prefix --index-output');
  const tree = git.resolve(words.operands.at(-1));
  if (!tree || !words.has('-u')) return [];
  const prefix = words.value('--prefix');
  return prefix === undefined ? unlike(git, tree) : inTree(git, tree).map((file) => join(prefix, file));
};

const checkoutIndex: Forecast = (git) => {
  const words = git.words('--prefix --stage');
  return words.has('-f --force') && !words.has('--prefix --temp') ? unlike(git, undefined, pathsOf(git, words)) : [];
};

const FORECASTS = new Map(
  Object.entries({
    ...{ checkout, switch: checkout, restore, reset, stash, merge, rebase, clean, rm: remove, mv: move },
    ...{ 'cherry-pick': pick, revert: pick, am: patch, apply: patch },
    ...{ 'read-tree': readTree, 'checkout-index': checkoutIndex },
  }),
);

/** The files that a call may write or remove, from the top of its work tree. It errs towards too many. */
export function changedFiles(git: GitCall): string[] {
  const forecast = FORECASTS.get(git.subcommand);
  if (!forecast) return [];
  // Otherwise git would rewrite a file whose time alone has changed.
  git.ask('update-index', '-q', '--unmerged', '--refresh');
  return [...new Set(forecast(git))];
}
