/** The parts that are read here of what `opa parse` prints. */
export interface Located {
  /** `text` is in base64. */
  location?: { file: string; row: number; col: number; text?: string };
}

export interface Term extends Located {
  type: string;
  value: unknown;
}

export interface RuleNode extends Located {
  head: { ref: Term[]; key?: Term; value?: Term; args?: Term[] };
  body?: Expression[];
  else?: RuleNode;
  default?: boolean;
}

/** One line of a body. A list of terms is a call. */
export interface Expression extends Located {
  terms: unknown;
  negated?: boolean;
}

export interface Module {
  package: Located & { path: Term[] };
  imports?: (Located & { path: Term; alias?: string })[];
  rules?: RuleNode[];
}

/** A call of a function or an operator: `a == b` is `equal(a, b)`. */
export interface CallNode extends Located {
  operator: Term;
  name: string;
  args: Term[];
}

type Node = Located & Record<string, unknown>;

/** Every object in a syntax tree. */
export function nodesIn(root: unknown, found: Node[] = []): Node[] {
  if (typeof root !== 'object' || root === null) return found;
  if (!Array.isArray(root)) found.push(root as Node);
  for (const [key, child] of Object.entries(root)) if (key !== 'location') nodesIn(child, found);
  return found;
}

/** The terms inside a reference, an array or a set. */
export function partsOf(term: Term | undefined): Term[] {
  return term && ['ref', 'array', 'set'].includes(term.type) ? (term.value as Term[]) : [];
}

export function dotted(parts: Term[]): string {
  return parts.map(({ type, value }, index) => (type === 'string' || index === 0 ? value : '*')).join('.');
}

/** A variable or a reference as dotted text, with `*` for a step that is not constant. Empty for other terms. */
export function termName(term: Term | undefined): string {
  return term?.type === 'var' ? String(term.value) : term?.type === 'ref' ? dotted(partsOf(term)) : '';
}

export function referencesIn(root: unknown): Term[] {
  return nodesIn(root).filter(({ type }) => type === 'ref') as unknown as Term[];
}

/** The call that a term or an expression is, if it is one. */
export function callNodeOf(node: object | undefined): CallNode | undefined {
  const { type, value, terms, location } = (node ?? {}) as Node;
  const call = type === 'call' ? value : terms;
  const [operator, ...args] = Array.isArray(call) ? (call as Term[]) : [];
  return operator && { operator, name: termName(operator), args, location };
}

export function callsIn(root: unknown): CallNode[] {
  return nodesIn(root).flatMap((node) => callNodeOf(node) ?? []);
}

export function packageOf(module: Module): string {
  return dotted(module.package.path.slice(1));
}

export function ruleNameOf({ head }: RuleNode): string {
  return String(head.ref[0]?.value);
}

/** Of those terms that are scalars, each once. */
export function valuesOf(terms: Term[]): unknown[] {
  return [
    ...new Set(terms.filter(({ type }) => ['string', 'number', 'boolean'].includes(type)).map(({ value }) => value)),
  ];
}
