import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canonicalJson, isObject, type JsonObject } from '../../util/json.js';
import type { Host } from './host.js';
import { readSettings, textWith } from './settings-file.js';

export function backUp(connection: string, file: string): void {
  mkdirSync(dirname(connection), { recursive: true });
  if (existsSync(file)) copyFileSync(file, `${connection}.${Date.now()}.backup`);
}

/** The user's own bytes for `wanted`, if a backup has them and only `setup` has changed the file since. */
export function originalText(host: Host, connection: string, file: string, wanted: JsonObject): Buffer | undefined {
  if (!host.defaultFile || !existsSync(file) || !existsSync(dirname(connection))) return undefined;
  const original = readdirSync(dirname(connection))
    .map((name) => join(dirname(connection), name))
    .filter((path) => path.startsWith(`${connection}.`) && path.endsWith('.backup'))
    .sort()
    .findLast((backup) => {
      const settings = readSettings(backup, host);
      if (canonicalJson(withoutEmpty(settings)) !== canonicalJson(withoutEmpty(wanted))) return false;
      host.configure(settings, connection, []);
      return textWith(backup, settings, host) === readFileSync(file, 'utf8');
    });
  return original === undefined ? undefined : readFileSync(original);
}

/** Taking the guard out cannot tell an empty `hooks` of the user's from one that it has emptied. */
function withoutEmpty(settings: JsonObject): JsonObject {
  const entries = Object.entries(settings).map(([key, value]) => [key, isObject(value) ? withoutEmpty(value) : value]);
  return Object.fromEntries(entries.filter(([, value]) => !['{}', '[]'].includes(JSON.stringify(value))));
}
