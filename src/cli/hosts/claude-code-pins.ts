import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectSettings } from '../../client/adapters/claude-code/project-settings.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { readSettings } from './settings-file.js';

// A project's settings outrank the user's, and only `--settings` and managed settings outrank a project's.
const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
const DROP_INS = 'managed-settings.d';

export const MANAGED_PINS = join(MANAGED_FOLDER, DROP_INS, 'zonegate.json');

export const pinsFile = (connection: string): string => join(dirname(connection), 'claude-code-pins.json');

export const envOf = ({ env }: JsonObject): JsonObject => (isObject(env) ? env : {});

/** The settings that no project may replace. Hooks start through the shell prefix too, so even an empty one is pinned. */
export function pinsFor(shellPrefix: string): JsonObject {
  return { disableAllHooks: false, env: { CLAUDE_CODE_SHELL_PREFIX: shellPrefix, LD_PRELOAD: '', LD_AUDIT: '' } };
}

export function howToPin(connection: string): string {
  const [folder, from, to] = [dirname(MANAGED_PINS), pinsFile(connection), MANAGED_PINS].map(quoted);
  return `sudo install -d ${folder} && sudo install -m 644 ${from} ${to}`;
}

/** The managed settings, merged as Claude Code merges them: a later file wins. */
export function managedSettings(folder = MANAGED_FOLDER): JsonObject {
  const dropIns = existsSync(join(folder, DROP_INS)) ? readdirSync(join(folder, DROP_INS)).sort() : [];
  const names = dropIns.filter((name) => /^[^.].*\.json$/.test(name)).map((name) => join(DROP_INS, name));
  const all = ['managed-settings.json', ...names].map((name) => readSettings(join(folder, name)));
  return { ...Object.assign({}, ...all), env: Object.assign({}, ...all.map(envOf)) };
}

export function holdsPins(managed: JsonObject, pins: JsonObject): boolean {
  const holds = ([name, value]: [string, unknown]): boolean =>
    name === 'CLAUDE_CODE_SHELL_PREFIX' ? envOf(managed)[name] === value : name in envOf(managed);
  return managed.disableAllHooks === false && Object.entries(envOf(pins)).every(holds);
}

/** What one project's settings do to the guard. */
export function overridesIn(project: string, pins: JsonObject): string[] {
  return projectSettings(project).flatMap(({ file, settings }) => {
    const { CLAUDE_CODE_SHELL_PREFIX: prefix = envOf(pins).CLAUDE_CODE_SHELL_PREFIX } = envOf(settings);
    if (settings.disableAllHooks === true) return [`${file} switches the guard off: it sets disableAllHooks.`];
    if (prefix === envOf(pins).CLAUDE_CODE_SHELL_PREFIX) return [];
    return [`${file} can switch the guard off: it sets env.CLAUDE_CODE_SHELL_PREFIX.`];
  });
}
