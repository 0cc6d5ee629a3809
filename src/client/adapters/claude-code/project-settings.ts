import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../../../util/json.js';
import { actsOutside, escapingVariable, resolved } from '../hooks/project-env.js';
import { configFolder } from './places.js';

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
export function readLikeTheHost(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch {
    return undefined;
  }
}

/** Why this project's `env` would let a command get round the sandbox, if it would. */
export function whyProjectEscapes(project: string): string | undefined {
  for (const { file, settings } of projectSettings(project)) {
    const name = escapingVariable(project, settings.env);
    if (name) return actsOutside(file, `env.${name}`);
  }
  return undefined;
}
