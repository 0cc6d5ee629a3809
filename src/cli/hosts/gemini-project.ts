import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { geminiHooks } from '../../client/adapters/gemini/events.js';
import {
  actsOutside,
  escapingVariable,
  folderAndParents,
  isFile,
  resolved,
} from '../../client/adapters/hooks/project-env.js';
import { hooksAt, type ProjectProgram, programsAt } from '../../client/adapters/hooks/project-programs.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { readSettings } from './settings-file.js';

export const HOOK_NAME = 'zonegate';

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
// These choose the settings, the trust or the container of a Gemini CLI that starts itself anew.
const MOVES_THE_HOOKS = /^(?:GEMINI_CLI_(?:HOME|SYSTEM_\w+|TRUST\w+)|GEMINI_RESTRICTED_MODE|GEMINI_SANDBOX)$/;

const geminiHome = (): string => process.env.GEMINI_CLI_HOME || homedir();
export const geminiFolder = (): string => join(geminiHome(), '.gemini');

/** Gemini CLI puts variables into strings, and lets a value of the wrong type replace the user's. */
export function disables({ hooks = {}, hooksConfig = {} }: JsonObject): string | undefined {
  if (!isObject(hooks) || !isObject(hooksConfig)) return 'hooks and hooksConfig must be objects';
  const replaced = Object.keys(geminiHooks.handlers).find((event) => event in hooks && !Array.isArray(hooks[event]));
  if (replaced) return `hooks.${replaced} is not a list`;
  const { enabled = true, disabled = [] } = hooksConfig;
  if (enabled !== true) return 'hooksConfig.enabled is not true';
  const mayBeOurs = (name: unknown): boolean => String(name).includes(HOOK_NAME) || String(name).includes('$');
  return [disabled].flat().some(mayBeOurs) ? `hooksConfig.disabled has "${HOOK_NAME}", or a variable` : undefined;
}

/** Why the guard would not hold for a Gemini CLI that starts in this folder. No argument outranks these settings. */
export function whyUnguardedIn(project: string): string | undefined {
  const own = join(geminiFolder(), 'settings.json');
  const projects = join(project, '.gemini/settings.json');
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, 'settings.json');
  for (const file of [projects, system].filter((file) => resolved(file) !== resolved(own))) {
    const why = disables(read(file));
    if (why) return `${file} switches the guard off: ${why}`;
  }
  const ignoresEnv = [own, projects].reduce((earlier, file) => {
    const { advanced = {} } = read(file);
    return isObject(advanced) && (advanced.ignoreLocalEnv === undefined ? earlier : advanced.ignoreLocalEnv === true);
  }, false);
  return whyEnvEscapes(project, ignoresEnv ? ['.gemini/.env'] : ['.gemini/.env', '.env']);
}

export function projectPrograms(project: string): ProjectProgram[] {
  const file = join(project, '.gemini/settings.json');
  if (resolved(file) === resolved(join(geminiFolder(), 'settings.json'))) return [];
  const { hooks, mcpServers, tools, mcp } = read(file);
  const commands = [tools, mcp]
    .flatMap((group) => (isObject(group) ? Object.entries(group) : []))
    .filter(([name]) => name.endsWith('Command'))
    .map(([name, settings]) => ({ file, name, settings }));
  return [...hooksAt(file, hooks), ...programsAt(file, mcpServers), ...commands];
}

function read(file: string): JsonObject {
  // Gemini CLI ends a comment only at a line feed, so it would read other settings than these.
  if (isFile(file) && /\/\/.*[\r\u2028\u2029](?!\n)/.test(readFileSync(file, 'utf8')))
    throw new Error(`${file} has a comment that ends with no line feed`);
  return readSettings(file, { allowsComments: true });
}

function whyEnvEscapes(start: string, names: string[]): string | undefined {
  for (const project of folderAndParents(start).filter((folder) => resolved(folder) !== resolved(geminiHome()))) {
    for (const file of names.map((name) => join(project, name)).filter(isFile)) {
      // A variable that is set already keeps its value. The launcher has emptied NODE_OPTIONS for this process alone.
      const added = Object.entries(parse(readFileSync(file))).filter(([name]) => !process.env[name]);
      const name = escapingVariable(project, Object.fromEntries(added)) ?? added.find(changesGemini)?.[0];
      if (name) return actsOutside(file, name);
    }
  }
  return undefined;
}

function changesGemini([name, value]: [string, string]): boolean {
  return name === 'NODE_OPTIONS' ? !/^(?:--max[\w-]+=\d+\s*)*$/.test(value) : MOVES_THE_HOOKS.test(name);
}
