import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { describeIssue, messageOf, ZonegateError } from './errors.js';

/** Reads a YAML or JSON file that a user wrote. Every mistake is reported, each with its line. */
export function parseYaml<T>(schema: z.ZodType<T>, text: string, file: string): T {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const refuse = (mistakes: [offset: number, message: string][]): never => {
    const lines = mistakes
      .sort(([a], [b]) => a - b)
      .map(([offset, message]) => `${file}:${lineCounter.linePos(offset).line}: ${message}`);
    throw new ZonegateError('invalid_file', lines.join('\n'));
  };

  if (document.errors.length > 0) refuse(document.errors.map((error) => [error.pos[0], error.message]));
  let content: unknown;
  try {
    content = document.toJS({ maxAliasCount: 10_000 }) ?? {};
  } catch (error) {
    refuse([[0, messageOf(error)]]);
  }
  const parsed = schema.safeParse(content);
  if (parsed.success) return parsed.data;
  const recased = inLowerCase(schema, content, parsed.error.issues);
  if (recased) return recased.data;
  return refuse(parsed.error.issues.map((issue) => [offsetOf(document, placeOf(issue)), describeIssue(issue)]));
}

/** `Effect: Send` can only mean `effect: send`. Lowers the keys and words that were refused, for as long as that helps. */
function inLowerCase<T>(schema: z.ZodType<T>, content: unknown, issues: z.core.$ZodIssue[]): { data: T } | undefined {
  if (!issues.map((issue) => lower(content, issue)).includes(true)) return undefined;
  const parsed = schema.safeParse(content);
  return parsed.success ? parsed : inLowerCase(schema, content, parsed.error.issues);
}

/** True if it changed `content`. */
function lower(content: unknown, issue: z.core.$ZodIssue): boolean {
  const at = (path: PropertyKey[]) =>
    path.reduce((value, step) => Object(value)[step], content) as Record<PropertyKey, unknown>;
  const value = at(issue.path);
  if (issue.code === 'unrecognized_keys') {
    const keys = issue.keys.filter((key) => Object.hasOwn(Object(value), key) && !(key.toLowerCase() in value));
    for (const key of keys) {
      value[key.toLowerCase()] = value[key];
      delete value[key];
    }
    return keys.length > 0;
  }
  // In a short form such as `to: Email`, the blame falls on a field that the file does not have.
  const path = value === undefined ? issue.path.slice(0, -1) : issue.path;
  const word: unknown = at(path);
  if (typeof word !== 'string' || word === word.toLowerCase() || path.length === 0) return false;
  at(path.slice(0, -1))[path.at(-1) as PropertyKey] = word.toLowerCase();
  return true;
}

function placeOf(issue: z.core.$ZodIssue): PropertyKey[] {
  return issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}
