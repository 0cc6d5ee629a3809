import { Document, isScalar, type YAMLMap } from 'yaml';
import type { Effect } from '../../schema/target.js';
import { kindFromName, wordsOfName } from '../../targets/guess.js';
import { isObject, type JsonObject } from '../../util/json.js';

export interface ListedTool {
  name: string;
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean | undefined; openWorldHint?: boolean | undefined } | undefined;
}

const MAX_DEPTH = 8;
const FORMATS: Record<string, string> = { email: 'email', 'idn-email': 'email', uri: 'url', url: 'url', iri: 'url' };
const SENDS = /\b(?:send|post|publish|share|invite|upload|reply|forward|notify|mail|pay|transfer|exec|run)\b/;
const PROSE =
  /\b(?:text|body|subject|title|content|message|description|query|summary|comment|note|prompt|pattern|reason)s?$/;
const PATH_LIKE = /\b(?:source|destination|folder|path|file|directory)s?$/;
const IDENTIFIER = /^(?:(.+) ids?|(iban|account|phone|owner|repo|repository|user|username|assignee|project)s?)$/;

const HEADER = ` Drafted from the server's own schemas and hints, which it could have got wrong.
 Check each effect, and each line that has a comment, before you sign this into your policy.`;

/** Declarations as YAML. Where a schema does not tell, the draft takes the side that checks more. */
export function suggestDeclarations(tools: ListedTool[], prefix: string): string {
  const document = new Document({ tools: {} });
  document.commentBefore = HEADER;
  for (const tool of tools) {
    const [effect, why] = effectOf(tool);
    const leaves = leavesOf(tool.inputSchema, [], { root: tool.inputSchema, left: 10_000 });
    const kinds = new Map<string, string | undefined>();
    for (const [path, schema] of leaves) {
      const [selector, kind] = [path.join('.'), kindOf(path.at(-1) ?? '', schema)];
      // Of the branches of a union, the one that can name a destination counts.
      if (!kinds.has(selector) || kinds.get(selector) === 'data') kinds.set(selector, kind);
    }
    const params = Object.fromEntries(
      [...kinds].flatMap(([selector, kind]) => (kind ? [[selector, paramOf(tool.name, selector, kind)]] : [])),
    );
    const node = document.createNode({ effect, ...(Object.keys(params).length > 0 && { params }) }) as YAMLMap;
    const effectNode = node.get('effect', true);
    if (isScalar(effectNode)) effectNode.comment = ` ${why}`;
    const open = [...kinds].filter(([, kind]) => !kind).map(([selector]) => JSON.stringify(selector));
    if (open.length > 0) node.comment = ` Left to be judged by each value's shape: ${open.join(', ')}`;
    document.setIn(['tools', prefix + tool.name], node);
  }
  return document.toString({ lineWidth: 0 });
}

/** What only the tool's name tells: that `to` is a phone number, or that an id stands for the people who get a reply. */
function paramOf(tool: string, selector: string, kind: string): string | object {
  const name = wordsOfName(tool).join(' ');
  if (selector === 'to' && /\b(?:sms|whatsapp|call)\b/.test(name)) return 'id:phone';
  const isRepliedTo = /\breply\b/.test(name) && /^id:(?:thread|message|e?mail|conversation)$/.test(kind);
  return isRepliedTo ? { kind: 'data', members: 'thread' } : kind;
}

function effectOf({ name, annotations = {} }: ListedTool): [Effect, why: string] {
  if (SENDS.test(wordsOfName(name).join(' '))) return ['send', 'by its name'];
  if (annotations.readOnlyHint === true) return ['read', 'the server says that it only reads'];
  if (annotations.openWorldHint === false) return ['write', 'the server says that it reaches no outside system'];
  return ['send', 'nothing shows that it does less'];
}

function leavesOf(schema: unknown, path: string[], walk: { root: unknown; left: number }, depth = 0): Leaf[] {
  if (!isObject(schema) || depth > MAX_DEPTH || walk.left-- <= 0) return [];
  const inside = (inner: unknown, at = path): Leaf[] => leavesOf(inner, at, walk, depth + 1);
  const { $ref, anyOf, oneOf, allOf, items, properties, type } = schema;
  if (typeof $ref === 'string') return inside(resolveRef(walk.root, $ref));
  const branches = [anyOf, oneOf, allOf, items].flat().filter(isObject);
  const fields = Object.entries(isObject(properties) ? properties : {}).filter(([key]) => /^[^.*@]+$/.test(key));
  const nested = [
    ...branches.flatMap((branch) => inside(branch)),
    ...fields.flatMap(([key, field]) => inside(field, [...path, key])),
  ];
  return branches.length > 0 || fields.length > 0 || path.length === 0 || type === 'null' ? nested : [[path, schema]];
}

type Leaf = [path: string[], schema: JsonObject];

function resolveRef(root: unknown, ref: string): unknown {
  const steps = ref.startsWith('#') ? ref.split('/').slice(1) : [''];
  return steps.reduce((node: unknown, step) => (isObject(node) ? node[step] : undefined), root);
}

function kindOf(
  name: string,
  { type, format, enum: choices, const: constant, description }: JsonObject,
): string | undefined {
  const words = wordsOfName(name).join(' ');
  const [, space, whole] = IDENTIFIER.exec(words) ?? [];
  const id = (space ?? whole)?.replaceAll(' ', '_');
  const idKind = id && /^[a-z]/.test(id) ? `id:${id}` : undefined;
  if (choices || constant !== undefined || type === 'boolean' || /^(?:date|time)/.test(String(format))) return 'data';
  if (type === 'number' || type === 'integer') return idKind ?? 'data';
  if (type === 'object') return undefined;
  const named = (Object.hasOwn(FORMATS, String(format)) ? FORMATS[String(format)] : undefined) ?? kindFromName(name);
  if (named) return named;
  if (PATH_LIKE.test(words) && (description === undefined || /path|file|folder|director/i.test(String(description))))
    return 'path';
  return idKind ?? (PROSE.test(words) ? 'text' : undefined);
}
