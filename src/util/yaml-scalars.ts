import { type Document, isMap, isNode, isScalar, type Node, type Scalar, visit } from 'yaml';
import type { z } from 'zod';
import { unquoted } from './typographic-quotes.js';

const DECIMAL_FRACTION = /^-?(?:0|[1-9]\d*)\.\d+$/;
const DECIMAL_DIGITS = /^\+?\d+$/;

/** YAML reads `0012345` as 12345 and `+1415` as 1415, and either is then another account. This keeps what was written. */
export function keepAsWritten(document: Document): void {
  visit(document, {
    Scalar(_, scalar) {
      const { type, tag, value, source = '' } = scalar;
      if (type !== 'PLAIN' || tag) return;
      if (typeof value === 'string') scalar.value = unquoted(value);
      if (typeof value === 'number' && String(value) !== source && !DECIMAL_FRACTION.test(source))
        scalar.value = source;
    },
  });
  visit(document, {
    Map(_, map) {
      // The `match` of a grant's rule is never anything but text.
      const match = fieldOf(map, 'kind') && fieldOf(map, 'match');
      if (isScalar(match) && match.source && typeof match.value !== 'string') match.value = match.source;
    },
  });
}

/** Lets the schema say what digits are: `session: 2024` is a name, and `uses: 03` a count. True if any changed. */
export function retypeDigits(document: Document, issues: z.core.$ZodIssue[]): boolean {
  const refused = issues.filter(({ code }) => code === 'invalid_type' || code === 'invalid_union');
  const scalars = new Set(refused.flatMap(({ path }) => plainScalarsIn(nodeAt(document, path))));
  let hasChanged = false;
  for (const scalar of scalars) {
    const { value, source = '' } = scalar;
    if (typeof value !== 'number' && !DECIMAL_DIGITS.test(source)) continue;
    scalar.value = typeof value === 'number' ? source : Number(source);
    hasChanged = true;
  }
  return hasChanged;
}

function fieldOf(node: unknown, name: string): unknown {
  if (!isMap(node)) return undefined;
  return node.items.find(({ key }) => isScalar(key) && String(key.value).toLowerCase() === name)?.value;
}

function nodeAt(document: Document, path: PropertyKey[]): Node | null {
  const node = document.getIn(path, true);
  return isNode(node) ? node : null;
}

function plainScalarsIn(node: Node | null): Scalar[] {
  const found: Scalar[] = [];
  visit(node, {
    Scalar(_, scalar) {
      if (scalar.type === 'PLAIN') found.push(scalar);
    },
  });
  return found;
}
