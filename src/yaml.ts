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
  return refuse(parsed.error.issues.map((issue) => [offsetOf(document, placeOf(issue)), describeIssue(issue)]));
}

function placeOf(issue: z.core.$ZodIssue): PropertyKey[] {
  return issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}
