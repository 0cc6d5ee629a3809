import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonObject } from '../../../util/json.js';

/** The parameter in which each of Gemini CLI's tools takes a path. */
export const PATH_PARAMS = new Map([
  ['read_file', 'file_path'],
  ['write_file', 'file_path'],
  ['replace', 'file_path'],
  ['list_directory', 'dir_path'],
  ['glob', 'dir_path'],
  ['grep_search', 'dir_path'],
  ['run_shell_command', 'dir_path'],
]);

/**
 * The arguments with their path made absolute. Given a relative one, Gemini CLI may drop an `@`, search the project
 * for a file that ends so, or start from the editor's folder, and so open another file than the one that was checked.
 */
export function withExactPath(tool: string, args: JsonObject, cwd: string): JsonObject {
  const param = PATH_PARAMS.get(tool) ?? '';
  const given = args[param];
  if (!PATH_PARAMS.has(tool) || typeof given !== 'string' || given === '') return args;
  if (/%[\da-f]{2}/i.test(given))
    throw new Error(`Gemini CLI would decode the % in ${given}. Write the path plainly, or use a command`);
  if (mayBePlan(tool, given)) return args;
  const isMention = given.startsWith('@') && !existsSync(resolve(cwd, given.split('/')[0] as string));
  const path = resolve(cwd, isMention ? given.replace(/^@\/*/, '') : given);
  return path === given ? args : { ...args, [param]: path };
}

/** In plan mode, which no hook can tell, a bare name means a file in the folder of plans. */
function mayBePlan(tool: string, name: string): boolean {
  if (!/^[\w.-]+\.md$/.test(name)) return false;
  const plans = process.env.GEMINI_PLANS_DIR;
  return tool === 'write_file' || (tool === 'replace' && plans !== undefined && existsSync(resolve(plans, name)));
}
