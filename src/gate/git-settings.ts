import { posix } from 'node:path';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { InvalidValue } from '../targets/kinds/invalid-value.js';
import { parsePath } from '../targets/kinds/path.js';

/** The key's section and name are in lower case. */
export type GitSetting = [key: string, value: string];

const USER_FILES = ['/etc/gitconfig', '/opt/homebrew/etc/gitconfig', '~/.config/git/config', '~/.gitconfig'];
const STATEMENT =
  /\s+|[#;].*|\[([\w.-]+)(?:\s+"((?:[^"\\\n]|\\.)*)")?\]|([a-z][\w-]*)[ \t]*(?:=((?:"(?:[^"\\\n]|\\[\s\S])*"|\\[\s\S]|[^"\\#;\n])*))?/giy;
const ESCAPES: Record<string, string> = { '\n': '', n: '\n', t: '\t', b: '\b' };
const INCLUDE = /^include(?:if\..*)?\.path$/;
const DEEPEST_INCLUDE = 4;

/** The folders from which git takes settings and hooks when it runs in `folder`. */
export function repositoriesOf(folder: string, files: FileSystem): string[] {
  const names = files.entries(folder) ?? [];
  const bare = names.includes('HEAD') ? [folder] : [];
  if (!names.includes('.git'))
    return folder === '/' ? bare : [...bare, ...repositoriesOf(posix.dirname(folder), files)];
  const pointer = files.text?.(posix.join(folder, '.git'))?.replace(/^gitdir: /, '');
  const own = posix.resolve(folder, pointer?.trim() ?? '.git');
  return [...bare, own, posix.resolve(own, files.text?.(`${own}/commondir`)?.trim() ?? '.')];
}

/**
 * Every setting that may hold in these repositories, whatever the condition of its include. The path of an include is
 * given in full. Throws `InvalidValue` if a file cannot be understood.
 */
export function settingsOf(repositories: string[], files: FileSystem): GitSetting[] {
  const own = [...new Set(repositories)].flatMap((folder) => [`${folder}/config`, `${folder}/config.worktree`]);
  return [...USER_FILES, ...own].flatMap((file) => settingsIn(file, files, 0));
}

export const isInclude = (key: string): boolean => INCLUDE.test(key);

function settingsIn(file: string, files: FileSystem, depth: number): GitSetting[] {
  if (depth > DEEPEST_INCLUDE) throw new InvalidValue(`${file} is included too deeply`);
  const { value: real, spelled = real } = parsePath(file, { files, cwd: '/' });
  return parse(files.text?.(real) ?? '').flatMap(([key, value]): GitSetting[] => {
    if (!isInclude(key)) return [[key, value]];
    const included = value.startsWith('~/') ? value : posix.resolve(posix.dirname(spelled), value);
    return [[key, included], ...settingsIn(included, files, depth + 1)];
  });
}

function parse(content: string): GitSetting[] {
  const text = content.replaceAll('\r\n', '\n');
  const settings: GitSetting[] = [];
  let [prefix, length] = ['', 0];
  for (const [statement, section, subsection, name, value = 'true'] of text.matchAll(STATEMENT)) {
    length += statement.length;
    if (section) prefix = `${section.toLowerCase()}.${subsection === undefined ? '' : `${subsection}.`}`;
    if (name) settings.push([prefix + name.toLowerCase(), unquoted(value.trim())]);
  }
  if (length < text.length) throw new InvalidValue("it is not in the form of git's settings");
  return settings;
}

function unquoted(value: string): string {
  return value.replace(/\\([\s\S])|"/g, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
}
