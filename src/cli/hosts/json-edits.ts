import { applyEdits, createScanner, type Edit, getNodeValue, modify, type Node, parseTree } from 'jsonc-parser';
import { isObject, type JsonObject } from '../../util/json.js';

const endOf = ({ offset, length }: Node): number => offset + length;
const inline = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(inline).join(', ')}]` : JSON.stringify(value);

/**
 * JSON text with comments, changed only where it differs from `wanted`, which must lack none of its keys. The library's
 * own `modify` drops the comments in a list, and of two equal keys it changes the one that hosts ignore.
 */
export function editedTo(text: string, wanted: JsonObject): string {
  const edits = editsFor(text, parseTree(text, [], { allowTrailingComma: true }) as Node, wanted);
  return applyEdits(
    text,
    edits.filter(({ length, content }) => length > 0 || content !== ''),
  );
}

/** The same text with one key set, or removed if `value` is undefined. */
export function withValue(text: string, key: string, value: unknown): string {
  return applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

function editsFor(text: string, node: Node, wanted: unknown): Edit[] {
  if (node.type === 'object' && isObject(wanted)) return objectEdits(text, node, wanted);
  if (node.type === 'array' && Array.isArray(wanted)) return listEdits(text, node, wanted);
  if (getNodeValue(node) === wanted) return [];
  return [{ offset: node.offset, length: node.length, content: inline(wanted) }];
}

function objectEdits(text: string, { offset, children = [] }: Node, wanted: JsonObject): Edit[] {
  const values = new Map(children.map(({ children: [key, value] = [] }) => [key?.value, value]));
  const last = children.at(-1);
  const added = Object.keys(wanted)
    .filter((key) => !values.has(key))
    .map((key, index) => `${last || index > 0 ? ', ' : ''}${inline(key)}: ${inline(wanted[key])}`);
  return [
    ...[...values].flatMap(([key, value]) => editsFor(text, value as Node, wanted[key])),
    { offset: last ? endOf(last) : offset + 1, length: 0, content: added.join('') },
  ];
}

/** Items are added and removed at the start, as a wrapper's words are. */
function listEdits(text: string, { offset, children = [] }: Node, wanted: unknown[]): Edit[] {
  const added = wanted.slice(0, Math.max(0, wanted.length - children.length));
  const removed = children.slice(0, Math.max(0, children.length - wanted.length));
  const kept = children.slice(removed.length);
  const head = added.map(inline).join(', ') + (added.length > 0 && kept.length > 0 ? ', ' : '');
  return [
    { offset: kept[0]?.offset ?? offset + 1, length: 0, content: head },
    ...removed.flatMap((item) => removal(text, item)),
    ...kept.flatMap((item, index) => editsFor(text, item, wanted[added.length + index])),
  ];
}

/** Takes out an item and its comma, and leaves any comment between them. */
function removal(text: string, item: Node): Edit[] {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(item));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  const comma = /^,\s*/.exec(text.slice(offset))?.[0] ?? '';
  return [
    { offset: item.offset, length: item.length, content: '' },
    { offset, length: comma.length, content: '' },
  ];
}
