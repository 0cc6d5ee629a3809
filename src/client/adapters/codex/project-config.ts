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

export function projectConfigs(folder: string): { project: string; file: string; config: JsonObject }[] {
  const usersOwn = [codexHome(), join(homedir(), '.codex')].map(resolved);
  return folderAndParents(folder)
    .filter((project) => !usersOwn.includes(resolved(join(project, '.codex'))))
    .map((project) => {
      const file = join(project, '.codex/config.toml');
      return { project, file, config: readConfig(file) };
    });
}

/** Why the settings that Codex reads in this folder would let the agent get round the sandbox, if they would. */
export function whyProjectEscapes(folder: string): string | undefined {
  for (const { project, file, config } of projectConfigs(folder)) {
    const name = escapingVariable(project, tableAt(config, 'shell_environment_policy').set);
    if (name) return actsOutside(file, `shell_environment_policy.set.${name}`);
  }
  return undefined;
}
