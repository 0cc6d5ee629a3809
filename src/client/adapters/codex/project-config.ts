import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { isObject, type JsonObject } from '../../../util/json.js';
import { actsOutside, escapingVariable, folderAndParents, resolved } from '../hooks/project-env.js';

export const codexHome = (): string => process.env.CODEX_HOME || join(homedir(), '.codex');

export function readConfig(file: string): JsonObject {
  try {
    return existsSync(file) ? parse(new TextDecoder().decode(readFileSync(file)), { integersAsBigInt: true }) : {};
  } catch (error) {
    // The parser's message quotes the text, which may hold a secret.
    throw error instanceof TomlError ? new Error(`${file} is not TOML (in line ${error.line})`) : error;
  }
}

export const tableAt = (table: JsonObject, key: string): JsonObject => (isObject(table[key]) ? table[key] : {});

/** Why the settings that Codex reads in this folder would let the agent get round the guard, if they would. */
export function whyProjectEscapes(folder: string): string | undefined {
  const usersOwn = [codexHome(), join(homedir(), '.codex')].map(resolved);
  for (const project of folderAndParents(folder)) {
    if (usersOwn.includes(resolved(join(project, '.codex')))) continue;
    const file = join(project, '.codex/config.toml');
    const config = readConfig(file);
    const name = escapingVariable(project, tableAt(config, 'shell_environment_policy').set);
    if (name) return actsOutside(file, `shell_environment_policy.set.${name}`);
    if (config.web_search === 'live' || tableAt(config, 'features').web_search_request === true)
      return `${file} turns on live web search, which opens pages with no check. Remove it there`;
  }
  return undefined;
}
