import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { whyProjectEscapes } from '../../client/adapters/claude-code/project-settings.js';
import { sha256 } from '../../util/digest.js';
import { isObject, type JsonObject, parsedOrSame } from '../../util/json.js';
import { readSettings, writeJson } from './settings-file.js';

// These start no session, and after an option Claude Code would take them for a prompt.
const MANAGES_SESSIONS = ['attach', 'daemon', 'kill', 'logs', 'respawn', 'rm', 'stop'];
const TAKES_OPTIONS_AFTER = ['remote-control', 'rc'];
const SKIPS_HOOKS = { bare: 'CLAUDE_CODE_SIMPLE', 'safe-mode': 'CLAUDE_CODE_SAFE_MODE' };

export const launchSettingsFolder = (connection: string): string => `${connection}.settings`;

/** Adds `--settings`, which outranks a project's. Claude Code heeds only the last, so it takes in the user's own. */
export function argumentsFor(given: string[], connection: string, guard: (settings: JsonObject) => void): string[] {
  const [verb = ''] = given;
  if (MANAGES_SESSIONS.includes(verb)) return given;
  const options = { settings: { type: 'string' } } as const;
  const { values, tokens } = parseArgs({ args: given, options, strict: false, tokens: true });
  for (const [flag, variable] of Object.entries(SKIPS_HOOKS)) {
    if (flag in values || /^(?:1|true|yes|on)$/i.test(process.env[variable] ?? ''))
      throw new Error(`With --${flag} or ${variable}, Claude Code skips the hooks of Zonegate`);
  }
  const why = whyProjectEscapes(process.cwd());
  if (why) throw new Error(why);

  const settings = typeof values.settings === 'string' ? ownSettings(values.settings) : {};
  guard(settings);
  // The user's settings may hold a secret, which an argument would show to every account.
  const file = join(launchSettingsFolder(connection), `${sha256(JSON.stringify(settings)).slice(0, 32)}.json`);
  if (!existsSync(file)) writeJson(file, settings);

  const taken = tokens.flatMap((token) =>
    token.kind === 'option' && token.name === 'settings'
      ? [token.index, token.index + (token.inlineValue ? 0 : 1)]
      : [],
  );
  const others = given.filter((_, index) => !taken.includes(index));
  return others.toSpliced(TAKES_OPTIONS_AFTER.includes(verb) ? 1 : 0, 0, '--settings', file);
}

/** Whether the arguments keep Claude Code from reading the project's settings and servers. */
export function ignoresProject(given: string[]): boolean {
  const options = { 'setting-sources': { type: 'string' } } as const;
  const { values } = parseArgs({ args: given, options, strict: false });
  return values['setting-sources'] === 'user' && 'strict-mcp-config' in values;
}

function ownSettings(fileOrJson: string): JsonObject {
  const inline = parsedOrSame(fileOrJson.trim());
  if (isObject(inline)) return anchored(inline, process.cwd());
  if (!existsSync(fileOrJson)) throw new Error('--settings needs a file that exists, or a JSON object');
  return anchored(readSettings(fileOrJson), dirname(resolve(fileOrJson)));
}

/** In a rule, `/path` starts from the folder of its settings, and `//path` from the root. */
function anchored(settings: JsonObject, folder: string): JsonObject {
  const { permissions } = settings;
  if (!isObject(permissions)) return settings;
  const anchor = (rule: unknown): string =>
    String(rule).replace(/^((?:Read|\w*Edit|Write|Glob|Grep)\()(?=\/[^/])/, (start) => `${start}/${folder}`);
  for (const list of ['allow', 'ask', 'deny'])
    if (Array.isArray(permissions[list])) permissions[list] = permissions[list].map(anchor);
  return settings;
}
