import { readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { smallFileAt } from '../../util/small-file.js';
import { entryAt, foldersBetween, realPathOf } from '../paths.js';

const PLAIN_SECTION = /^\[(?:core|user|init|extensions|(?:remote|branch) "[^"\\]*")\]$/;
const PLAIN_SETTING =
  /^(?:(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|name|email|defaultbranch|objectformat|refstorage|fetch|merge|remote|tagopt|gh-resolved|vscode-merge-base) = |url = (?!\S*::))[^\\]*$/i;
const WORKTREE_FOLDER = /\/\.git\/worktrees\/[^/]+$/;

/** Whether a command may keep a file that has a guarded name. `originals` are the user's own guarded files. */
export function isHarmless(path: string, originals: string[]): boolean {
  return isPlainGitFile(path) || isCopy(path, originals);
}

/** Whether this is an empty file or folder, to which no other name leads. Git fails on an empty file of its own. */
export function isBlank(path: string): boolean {
  const stats = entryAt(path);
  if (!stats || path.includes('/.git/') || entryAt(join(dirname(path), 'HEAD'))) return false;
  return stats.isFile() ? stats.size === 0 && stats.nlink === 1 : namesIn(path)?.length === 0;
}

/** Whether this is a file of git's as `git init`, `git clone` and `git worktree add` leave it, which runs no program. */
function isPlainGitFile(path: string): boolean {
  const name = basename(path);
  if (name === 'hooks' && (path.endsWith('/.git/hooks') || entryAt(join(dirname(path), 'HEAD'))))
    return namesIn(path)?.every((hook) => hook.endsWith('.sample')) ?? false;
  const text = smallFileAt(path)?.toString().trim();
  if (text === undefined) return false;
  if (name === 'commondir') return WORKTREE_FOLDER.test(dirname(path)) && ['', '../..'].includes(text);
  if (name === '.git') {
    const folder = resolve(dirname(path), text.replace(/^gitdir: /, ''));
    return text === '' || (isSearchedWorktree(folder, path) && !text.includes('..') && realPathOf(folder) === folder);
  }
  const isPlain = (line: string): boolean => !line || PLAIN_SECTION.test(line) || PLAIN_SETTING.test(line);
  return name === 'config' && text.split('\n').every((line) => isPlain(line.trim()));
}

/** A worktree of a repository that lies above the file, and so is under the same watch. */
function isSearchedWorktree(folder: string, file: string): boolean {
  return WORKTREE_FOLDER.test(folder) && file.startsWith(`${folder.replace(WORKTREE_FOLDER, '')}/`);
}

/**
 * Whether this repeats one of the user's `originals` further down, as a worktree or a build folder does. It then says
 * nothing that did not apply there already.
 */
function isCopy(path: string, originals: string[]): boolean {
  return originals.some(
    (original) =>
      foldersBetween('/', original).some(
        (top) => path.startsWith(`${top}/`) && path.endsWith(original.slice(top.length)),
      ) &&
      original !== path &&
      repeats(path, original),
  );
}

/** A copy that is still being made lacks files, or has an empty one. */
function repeats(copy: string, original: string): boolean {
  if (entryAt(copy)?.isSymbolicLink())
    return entryAt(original)?.isSymbolicLink() === true && readlinkSync(copy) === readlinkSync(original);
  const names = namesIn(copy);
  if (names) return names.every((name) => repeats(join(copy, name), join(original, name)));
  const [content, wanted] = [smallFileAt(copy), smallFileAt(original)];
  return content !== undefined && wanted !== undefined && (content.length === 0 || content.equals(wanted));
}

function namesIn(folder: string): string[] | undefined {
  try {
    return entryAt(folder)?.isDirectory() ? readdirSync(folder) : undefined;
  } catch {
    return undefined;
  }
}
