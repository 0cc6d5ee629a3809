import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { getNodeValue, type ParseError, parseTree } from 'jsonc-parser';
import { ZonegateError } from '../../util/errors.js';
import { canonicalJson, isObject, type JsonObject } from '../../util/json.js';
import { readText } from '../../util/text-file.js';
import { editedTo, withValue } from './json-edits.js';

/** How a host reads its settings. */
export interface Dialect {
  /** Its settings may have comments and trailing commas. */
  allowsComments?: boolean;
  /** The keys that may change. A changed value is written anew, and the comments around it stay. */
  rewritesOnly?: string[];
}

export function readSettings(file: string, dialect: Dialect = {}): JsonObject {
  return parseSettings(existsSync(file) ? readText(file) : '', file, dialect);
}

function parseSettings(text: string, file: string, { allowsComments = false }: Dialect): JsonObject {
  const errors: ParseError[] = [];
  const options = { allowEmptyContent: true, allowTrailingComma: allowsComments, disallowComments: !allowsComments };
  const tree = parseTree(text, errors, options);
  const settings: unknown = tree ? getNodeValue(tree) : {};
  const [error] = errors;
  if (!error && isObject(settings)) return settings;
  // The text itself may hold a secret, so none of it is quoted.
  const why = error ? `in line ${text.slice(0, error.offset).split('\n').length}` : 'it holds no object';
  throw new ZonegateError('invalid_file', `${file} is not ${allowsComments ? '' : 'plain '}JSON (${why})`);
}

export function writeSettings(file: string, settings: JsonObject, dialect: Dialect): void {
  replaceFile(file, textWith(file, settings, dialect));
}

/** Where comments are allowed, all that does not change keeps its bytes. */
export function textWith(file: string, settings: JsonObject, dialect: Dialect): string {
  return dialect.allowsComments && existsSync(file) ? editedText(file, settings, dialect) : jsonText(settings);
}

const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function editedText(file: string, settings: JsonObject, dialect: Dialect): string {
  const [, mark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(readFileSync(file, 'utf8')) ?? [];
  const before = parseSettings(text, file, dialect);
  const changed = dialect.rewritesOnly?.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(settings[key]));
  const edited = changed?.reduce((all, key) => withValue(all, key, settings[key]), text) ?? editedTo(text, settings);
  if (canonicalJson(parseSettings(edited, file, dialect)) !== canonicalJson(settings))
    throw new ZonegateError('conflict', `${file} was left alone, since it could not be edited without loss`);
  return mark + edited;
}

export function writeJson(file: string, value: unknown): void {
  replaceFile(file, jsonText(value));
}

/** Replaces a file whole or not at all, and keeps any symlink to it, and its mode unless one is given. */
export function replaceFile(path: string, text: string | Buffer, mode?: number): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { mode: 0o600 });
  chmodSync(draft, mode ?? statSync(file, { throwIfNoEntry: false })?.mode ?? 0o600);
  renameSync(draft, file);
}
