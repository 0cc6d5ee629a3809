import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Rule } from '../../schema/grant.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { readText } from '../../util/text-file.js';

/** What `setup` and `doctor` know about one host. `connection` is the file with its address and token. */
export interface Host {
  /** Where it keeps its settings, if there is one usual place. */
  defaultFile?(): string;
  /** Adds the guard to its settings. Doing so twice changes nothing. */
  configure(settings: JsonObject, connection: string, warn: (message: string) => void): void;
  /** Writes whatever else the settings refer to. */
  install?(connection: string): void;
  /** Why settings that name the guard still leave it off. */
  disables?(settings: JsonObject): string | undefined;
  /** The names under which its guards check in. */
  guards(settings: JsonObject): string[];
  /** The stages at which each guard must check in, and what to do about one that is missing. */
  stages: Record<string, string>;
  /** Grants for its harmless everyday tools. */
  everyday: { tools: string[]; allow: Rule[] }[];
  next: string;
}

/** This installation, by paths that do not depend on a host's PATH. */
export const COMMAND = [process.execPath, fileURLToPath(new URL('../main.js', import.meta.url))] as const;

export const words = (list: string): string[] => list.trim().split(/\s+/);

/** The object at a dotted path, which is made if it is missing. */
export function objectAt(root: JsonObject, path: string): JsonObject {
  return path.split('.').reduce((parent, key) => {
    parent[key] ??= {};
    if (isObject(parent[key])) return parent[key];
    throw new ZonegateError('invalid_file', `"${key}" must be an object`);
  }, root);
}

export function listAt(parent: JsonObject, key: string): unknown[] {
  parent[key] ??= [];
  if (Array.isArray(parent[key])) return parent[key];
  throw new ZonegateError('invalid_file', `"${key}" must be a list`);
}

export function readSettings(file: string): JsonObject {
  const text = existsSync(file) ? readText(file) : '';
  try {
    const settings = JSON.parse(text.trim() || '{}');
    if (isObject(settings)) return settings;
    throw new Error('it holds no object');
  } catch (error) {
    // The parser's own message may quote a secret.
    const why = error instanceof SyntaxError ? (/at position \d+/.exec(error.message)?.[0] ?? '') : messageOf(error);
    throw new ZonegateError('invalid_file', `${file} is not plain JSON${why && ` (${why})`}`);
  }
}

/** Replaces a file whole or not at all, and keeps its mode and any symlink to it. */
export function writeJson(path: string, value: unknown): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  chmodSync(draft, statSync(file, { throwIfNoEntry: false })?.mode ?? 0o600);
  renameSync(draft, file);
}
