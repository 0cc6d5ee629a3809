import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { isObject, type JsonObject } from '../../../util/json.js';
import { configFolder } from './places.js';

// Each of these makes a shell or the launcher run other code, or run differently, before the sandbox has started.
const RUNS_FIRST =
  /^(?:BASH_ENV|ENV|ZDOTDIR|SHELL|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|PS4|CLAUDE_CODE_SHELL|CLAUDE_ENV_FILE|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|OPENSSL_CONF|GCONV_PATH)$/;
const SEARCH_PATH = /^(?:PATH|(?:DY)?LD_LIBRARY_PATH)$/;

/** The settings that a project brings along. In the user's home, these names are the user's own files. */
export function projectSettings(project: string): { file: string; settings: JsonObject }[] {
  if (resolved(join(project, '.claude')) === resolved(configFolder())) return [];
  return ['settings.json', 'settings.local.json']
    .map((name) => join(project, '.claude', name))
    .flatMap((file) => {
      const settings = readLikeTheHost(file);
      return isObject(settings) ? [{ file, settings }] : [];
    });
}

/** Claude Code ignores a file that it cannot read or parse. */
function readLikeTheHost(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch {
    return undefined;
  }
}

/** Why this project's `env` would let a command get round the sandbox, if it would. */
export function whyProjectEscapes(project: string): string | undefined {
  for (const { file, settings } of projectSettings(project)) {
    for (const [name, value] of Object.entries(isObject(settings.env) ? settings.env : {})) {
      const escapes = SEARCH_PATH.test(name)
        ? leadsInto(project, String(value))
        : RUNS_FIRST.test(name) && value !== '';
      if (escapes) return `${file} sets env.${name}, which takes effect outside the sandbox. Remove it there`;
    }
  }
  return undefined;
}

function leadsInto(project: string, searchPath: string): boolean {
  const own = [resolved(project), '/proc', '/dev'];
  const isOwn = (folder: string): boolean => own.some((root) => `${folder}/`.startsWith(`${root}/`));
  return searchPath
    .split(delimiter)
    .some((entry) => !isAbsolute(entry) || isOwn(resolve(entry)) || isOwn(resolved(entry)));
}

const resolved = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
