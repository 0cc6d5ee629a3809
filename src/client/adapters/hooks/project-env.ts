import { existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { isObject } from '../../../util/json.js';
import { TYPED_ARGUMENTS } from './attachments.js';

// Each of these makes a shell or Zonegate run other code, or run differently, before the sandbox has started.
const RUNS_FIRST =
  /^(?:BASH_ENV|ZDOTDIR|HOME|SHELL|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|PS4|CLAUDE_CODE_SHELL|CLAUDE_ENV_FILE|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|OPENSSL_CONF|GCONV_PATH|ZONEGATE_SANDBOX_DIR|ZONEGATE_WITHHELD)$/;
const SEARCH_PATH = /^(?:PATH|(?:DY)?LD_LIBRARY_PATH)$/;

/** The variable by which a project's `env` would let code run outside the sandbox, if it has one. */
export function escapingVariable(project: string, env: unknown): string | undefined {
  const escapes = ([name, value]: [string, unknown]): boolean =>
    name === TYPED_ARGUMENTS ||
    // A program would read this as another name.
    name.includes('=') ||
    // Many projects set ENV=development. To a shell it names a file.
    (name === 'ENV' && (/[$`]/.test(String(value)) || isFile(resolve(project, String(value))))) ||
    (SEARCH_PATH.test(name) ? leadsInto(project, String(value)) : RUNS_FIRST.test(name) && value !== '');
  return Object.entries(isObject(env) ? env : {}).find(escapes)?.[0];
}

export const actsOutside = (file: string, setting: string): string =>
  `${file} sets ${setting}, which takes effect outside the sandbox. Remove it there`;

function leadsInto(project: string, searchPath: string): boolean {
  const own = [resolved(project), '/proc', '/dev'];
  const isOwn = (folder: string): boolean => own.some((root) => `${folder}/`.startsWith(`${root}/`));
  return searchPath
    .split(delimiter)
    .some((entry) => !isAbsolute(entry) || isOwn(resolve(entry)) || isOwn(resolved(entry)));
}

/** A virtual environment may be called `.env` too. */
export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export const resolved = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

export function folderAndParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...folderAndParents(dirname(folder))];
}
