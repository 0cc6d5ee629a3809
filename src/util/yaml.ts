import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { describeIssue, messageOf, ZonegateError } from './errors.js';
import { keepAsWritten, retypeDigits } from './yaml-scalars.js';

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
  const contentOf = (): unknown => {
    try {
      return document.toJS({ maxAliasCount: 10_000 }) ?? {};
    } catch (error) {
      return refuse([[0, messageOf(error)]]);
    }
  };

  // An unknown tag is only a warning to YAML, which drops it: `!room x` would be `x`.
  const errors = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (errors.length > 0) refuse(errors.map((error) => [error.pos[0], error.message]));
  keepAsWritten(document);
  const parsed = schema.safeParse(contentOf());
  if (parsed.success) return parsed.data;
  const retyped = retypeDigits(document, parsed.error.issues) ? schema.safeParse(contentOf()) : parsed;
  const mended = retyped.success ? retyped : inLowerCase(schema, contentOf(), retyped.error.issues);
  if (mended) return mended.data;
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
