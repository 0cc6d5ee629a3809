import { posix } from 'node:path';
import type { Target } from '../schema/target.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';

const RUNS_HOOKS =
  /^(?:git push|gh pr (?:checkout|co|create|new|merge)|gh repo sync|glab mr (?:checkout|create|new))\b/;
const IDLE_HOOK = /\.sample$|^(?:pre-commit|commit-msg|prepare-commit-msg|post-commit)$/;
const MOVES_HOOKS = /hookspath|\[\s*include/i;

/** Whether a command would run a hook of its repository. Hooks commonly run the project's tests and scripts. */
export function runsGitHook({ words = [], cwd }: Target, files: FileSystem): boolean {
  const [program = '', ...rest] = words;
  if (!cwd || !RUNS_HOOKS.test([posix.basename(program), ...rest].join(' '))) return false;
  const hasHook = (repository: string): boolean =>
    (files.entries(`${repository}/hooks`) ?? []).some((name) => !IDLE_HOOK.test(name)) ||
    ['config', 'config.worktree'].some((name) => MOVES_HOOKS.test(files.text?.(`${repository}/${name}`) ?? ''));
  return ifValid(() => repositoriesOf(cwd, files).some(hasHook)) ?? true;
}

/** The folders from which git takes settings and hooks when it runs in `folder`. */
function repositoriesOf(folder: string, files: FileSystem): string[] {
  const names = files.entries(folder) ?? [];
  const bare = names.includes('HEAD') ? [folder] : [];
  if (!names.includes('.git'))
    return folder === '/' ? bare : [...bare, ...repositoriesOf(posix.dirname(folder), files)];
  const pointer = files.text?.(posix.join(folder, '.git'))?.replace(/^gitdir: /, '');
  const own = posix.resolve(folder, pointer?.trim() ?? '.git');
  return [...bare, own, posix.resolve(own, files.text?.(`${own}/commondir`)?.trim() ?? '.')];
}
