import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Rule } from '../../schema/grant.js';
import { ZonegateError } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json.js';
import type { Launcher } from './launcher.js';
import type { Dialect } from './settings-file.js';

/** What became of one server in a host's settings. */
export interface Outcome {
  ok: boolean;
  text: string;
}

/** What the user chose for a host. A later `setup` keeps whatever it is not told to change. */
export interface Switches {
  sandbox?: boolean | undefined;
  hostPrompts?: boolean | undefined;
  trustProjects?: boolean | undefined;
}

/** What `setup` and `doctor` know about one host. `connection` is the file with its address and token. */
export interface Host extends Dialect {
  /** Where it keeps its settings, if there is one usual place. */
  defaultFile?(): string;
  /** The settings to show the guard in, if no file is given. */
  example?: JsonObject;
  /** Adds the guard to its settings, except to the servers named. Doing so twice changes nothing. */
  configure(settings: JsonObject, connection: string, except: string[]): Outcome[];
  /** Takes the guard out again. */
  undo?(settings: JsonObject, connection: string): void;
  /** Removes what `install` and `activate` wrote, while the settings still name the guard. */
  uninstall?(connection: string): void | Promise<void>;
  /** What the user must still remove after that. */
  leftOver?(): string | undefined;
  /** Writes whatever else the settings refer to, before they are saved in `file`. */
  install?(connection: string, settings: JsonObject, file: string | undefined): void;
  /** Has the host accept the settings once they are saved. */
  activate?(connection: string): Promise<void>;
  launcher?: Launcher;
  /** The switches of `setup` that it has. With `sandbox`, its commands are confined by default. */
  switches?: (keyof Switches)[];
  /** Why these settings leave no room for the sandbox. */
  whyUnconfined?(settings: JsonObject): string | undefined;
  /** What endangers the guard from outside the files that `setup` wrote. `isLaunched`: it has its launcher. */
  problems?(connection: string, isLaunched: boolean): string[] | Promise<string[]>;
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

/** Rules for these paths below each folder, whoever suggests them. */
export function pathsIn(folders: string[], globs: string): Rule[] {
  return folders.flatMap((folder) =>
    words(globs).map((glob) => ({ kind: 'path', match: join(folder, glob), from: ['any'] })),
  );
}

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
