import { readdirSync, readFileSync } from 'node:fs';
import { entryAt } from '../paths.js';

const PLAIN_SECTION = /^\[(?:core|user|init|extensions|(?:remote|branch) "[^"\\]*")\]$/;
const PLAIN_SETTING =
  /^(?:(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|name|email|defaultbranch|objectformat|refstorage|fetch|merge|remote|tagopt) = |url = (?!\S*::))[^\\]*$/i;
const LARGEST_CONFIG = 64 * 1024;

/** Whether this is a repository's config or hooks as `git init` and `git clone` leave them, which run no program. */
export function isPlainGitFile(path: string): boolean {
  const stats = entryAt(path);
  try {
    if (path.endsWith('/.git/hooks') && stats?.isDirectory())
      return readdirSync(path).every((name) => name.endsWith('.sample'));
    if (!path.endsWith('/.git/config') || !stats?.isFile() || stats.size > LARGEST_CONFIG) return false;
    const lines = readFileSync(path, 'utf8').split('\n');
    return lines
      .map((line) => line.trim())
      .every((line) => !line || PLAIN_SECTION.test(line) || PLAIN_SETTING.test(line));
  } catch {
    // What has gone meanwhile runs nothing, and what cannot be read may.
    return entryAt(path) === undefined;
  }
}
