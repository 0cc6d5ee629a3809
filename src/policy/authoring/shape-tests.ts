import { type ArgumentPath, FAR, type Need, UNLIKELY } from '../argument-uses.js';
import { argumentOf, type ExpressionMeaning, type Meanings } from './meanings.js';
import {
  type CallNode,
  callNodeOf,
  callsIn,
  nodesIn,
  partsOf,
  type RuleNode,
  type Term,
  termName,
  valuesOf,
} from './syntax.js';

export type ShapeTest = Pick<Need, 'path' | 'expects' | 'probes'> & Partial<Need>;

const MATCHES = ['equal', 'eq', 'internal.member_2'];

/** Finds where a node of a rule counts on the shape of an argument or a fact. `../shapes.ts` has an example of each. */
export class ShapeTests {
  constructor(
    private readonly rule: RuleNode,
    private readonly meanings: Meanings,
  ) {}

  in(node: Record<string, unknown>): ShapeTest[] {
    const call = callNodeOf(node);
    const ifThere = (test: ShapeTest): ShapeTest => ({ ...test, optional: test.path.length });
    const standsAlone = node.terms && (!call || call.name === 'object.get');
    const alone = standsAlone ? this.#pathsOf(call ? { type: 'call', value: node.terms } : (node.terms as Term)) : [];
    return [
      ...alone.map((path) => ifThere({ path, expects: 'true', probes: [false] })),
      ...(call && !node.negated ? this.#ofCall(call).map(ifThere) : []),
      ...(call?.name === 'object.keys' ? this.#pathsOf(call.args[0], true) : []).map(
        (path): ShapeTest => ({ path, expects: 'value', probes: [{}] }),
      ),
      ...(node.type === 'ref' ? this.#ofIndex(partsOf(node as unknown as Term)) : []),
    ];
  }

  #ofCall({ name, args }: CallNode): ShapeTest[] {
    if (name === 'is_number')
      return this.#pathsOf(args[0]).map((path) => ({ path, expects: 'no numeral', probes: [0] }));
    if (!MATCHES.includes(name)) return [];
    const sides = args.map((arg, side) =>
      this.meanings.of(this.rule, arg, name === 'internal.member_2' && side ? [null] : []),
    );
    return sides.flatMap((given, side) => {
      const probes = valuesOf(sides[1 - side]?.flatMap((other) => this.#constantsIn(other)) ?? []);
      const paths = given.map(argumentOf).filter((path) => path !== undefined);
      return probes.length > 0 ? paths.map((path) => ({ path, expects: 'exact', probes })) : [];
    });
  }

  #ofIndex(parts: Term[]): ShapeTest[] {
    const index = parts.at(-1);
    const indexed = this.meanings.of(
      this.rule,
      parts.length === 2 ? parts[0] : { type: 'ref', value: parts.slice(0, -1) },
    );
    return indexed.flatMap(({ rule, term, steps }): ShapeTest[] => {
      if (steps.length > 0 || !index) return [];
      const keys = valuesOf(keysOf(term));
      const given = keys.length > 0 ? this.#pathsOf(index) : [];
      if (given.length > 0)
        return given.map((path) => ({ path, expects: 'exact', probes: keys, optional: path.length }));
      if (index.type === 'var') return this.#ofTable(term, index);
      const { name, args: [text, separator] = [] } = callNodeOf(term) ?? {};
      if (name !== 'split' || separator?.type !== 'string' || index.type !== 'number') return [];
      const split: Need['split'] = [String(separator.value), Number(index.value) + 1];
      const probes = [UNLIKELY, FAR, 0].map((part) => Array(split[1]).fill(part).join(split[0]));
      // A probe that is no number would make `to_number` fail, which counts as a refusal.
      const usable = callsIn(this.rule).some(({ name }) => name === 'to_number') ? probes.slice(1) : probes;
      return this.meanings
        .leavesOf(rule, text)
        .flatMap((leaf) => (leaf.hasDefault ? [] : [argumentOf(leaf) ?? []]))
        .map((path) => ({ path, expects: 'parts', probes: usable, split }));
    });
  }

  /** A table of numbers, read at each key of an argument. A rule that tests the key or the entry picks its keys itself. */
  #ofTable(table: Term, key: Term): ShapeTest[] {
    const rows = table.type === 'object' ? (table.value as [Term, Term][]) : [];
    const isKey = (term: Term | undefined): boolean => term?.type === 'var' && termName(term) === termName(key);
    const calls = callsIn(this.rule);
    const isPicked =
      calls.some(({ name, args }) => MATCHES.includes(name) && args.some(isKey)) ||
      nodesIn(this.rule).some(({ terms }) => isKey(partsOf(terms as Term).at(-1)));
    if (isPicked || rows.length === 0 || rows.some(([, value]) => value.type !== 'number')) return [];
    const probes = rows.map(([name]) => ({ [String(name.value)]: FAR }));
    return calls
      .filter(({ name, args }) => name === 'internal.member_3' && isKey(args[0]))
      .flatMap(({ args }) => this.#pathsOf(args[2]))
      .map((path) => ({ path, expects: 'keys', probes, optional: path.length }));
  }

  #constantsIn({ rule, term }: ExpressionMeaning): Term[] {
    const call = callNodeOf(term);
    if (call?.name !== 'object.keys') return [term];
    return this.meanings.of(rule, call.args[0]).flatMap((table) => keysOf(table.term));
  }

  #pathsOf(term: Term | undefined, isRequired = false): ArgumentPath[] {
    return this.meanings
      .of(this.rule, term)
      .map((meaning) => (isRequired && meaning.hasDefault ? undefined : argumentOf(meaning)))
      .filter((path) => path !== undefined);
  }
}

function keysOf(term: Term): Term[] {
  if (term.type === 'object') return (term.value as [Term, Term][]).map(([key]) => key);
  return term.type === 'set' ? partsOf(term) : [];
}
