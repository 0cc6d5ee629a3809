import { type ArgumentPath, CALLER } from '../argument-uses.js';
import type { Definitions } from './definitions.js';
import { argumentOf, branchesOf, type ExpressionMeaning, inputPathsOf, type Meanings } from './meanings.js';
import { type CallNode, callNodeOf, nodesIn, partsOf, type RuleNode, type Term, termName, valuesOf } from './syntax.js';

/** An argument, or a field that names the caller, that a term is made from. */
export interface Behind {
  path: ArgumentPath;
  hasDefault: boolean;
  /** In place of a path: the constants that it may be, which another table may have given. */
  cells?: object[];
}

/** A place where an argument chooses among values that the Rego writes out. */
export interface TableLookup extends Behind {
  keys: unknown[];
  /** The keys are among `keys`, which also holds other constants. */
  guessed?: boolean;
  /** Every term that it may choose. */
  terms: object[];
  /** For an object that is written out: its keys and values. */
  rows?: [Term, Term][];
  /** `object.get` serves the keys that it lacks. */
  hasFallback?: boolean;
  /** Where the table is a fact, the paths from `input` to it. */
  facts?: ArgumentPath[];
  /** It is a line of its own, as `row.currency == args.currency`. */
  isJoin?: boolean;
}

type Table = Omit<TableLookup, keyof Behind>;

const COLLECTIONS = ['object', 'array', 'set'];

/** Finds the tables that some rules read, however they are written. */
export class TableLookups {
  constructor(
    private readonly definitions: Definitions,
    private readonly meanings: Meanings,
    private readonly reached: RuleNode[],
  ) {}

  in(rule: RuleNode, node: object): TableLookup[] {
    const call = callNodeOf(node);
    const [table, key] = call?.name === 'object.get' ? call.args : [];
    if (table) return this.#keyed(rule, key, () => [{ ...this.#table(rule, table), hasFallback: true }]);
    return call ? this.#joins(rule, call) : [...this.indexes(rule, node as Term), ...this.#cases(rule, node as Term)];
  }

  /** As in `caps[args.currency]`. */
  indexes(rule: RuleNode, term: Term | undefined): TableLookup[] {
    const parts = term?.type === 'ref' ? partsOf(term) : [];
    return parts
      .slice(1)
      .flatMap((key, at) =>
        this.#keyed(rule, key, () => [this.#table(rule, { type: 'ref', value: parts.slice(0, at + 1) })]),
      );
  }

  behind(rule: RuleNode, term: Term | undefined): Behind[] {
    const leaves = this.meanings.leavesOf(rule, term);
    const cells = leaves.filter((leaf) => !isInput(leaf)).map(({ term }) => term);
    const given = leaves.flatMap((leaf) => {
      const path = argumentOf(leaf) ?? callerOf(leaf);
      return path ? [{ path, hasDefault: leaf.hasDefault }] : [];
    });
    // A name such as the `most` of `tier.most` comes from no table.
    return cells.some((cell) => cell !== term) ? [...given, { path: [], hasDefault: false, cells }] : given;
  }

  #keyed(rule: RuleNode, key: Term | undefined, tables: () => Table[]): TableLookup[] {
    return this.behind(rule, key).flatMap((behind) => tables().map((table) => ({ ...behind, ...table })));
  }

  #table(rule: RuleNode, name: Term): Table {
    const found = this.meanings.of(rule, name);
    const written = found.map(({ term }) => term);
    const isPlain = found.length > 0 && found.every(({ term, steps }) => steps.length === 0 && keysOf(term).length > 0);
    const rows = written.flatMap(({ type, value }) => (type === 'object' ? (value as [Term, Term][]) : []));
    if (isPlain) return { keys: valuesOf(written.flatMap(keysOf)), terms: nodesIn(written), rows };
    if (found.some(isInput))
      return { keys: [], terms: [], facts: inputPathsOf(found).filter(([first]) => first === 'facts') };
    const terms = nodesIn([
      written,
      this.#rulesNamedIn(rule, name),
      found.map((one) => this.#rulesNamedIn(one.rule, one.term)),
    ]);
    return { keys: valuesOf(terms as unknown as Term[]), guessed: true, terms };
  }

  #rulesNamedIn(rule: RuleNode, term: Term): RuleNode[] {
    return nodesIn(term)
      .flatMap((node) => this.definitions.named(rule, node as unknown as Term).rules)
      .flatMap((named) => this.definitions.reachedFrom(named));
  }

  /** As in `some row in rows; row.currency == args.currency`, or `some currency, cap in caps; currency == args.currency`. */
  #joins(rule: RuleNode, call: CallNode): TableLookup[] {
    return this.#matches(rule, call).flatMap(({ given, other, values }) => {
      const isVariable = (node: object): boolean =>
        (node as Term).type === 'var' && this.definitions.named(rule, node as Term).rules.length === 0;
      if (values.some(isInput) || !nodesIn(other).some(isVariable)) return [];
      const cells = values.map(({ term }) => term);
      // A variable that stands for no value goes through keys.
      const isKey = call.name !== 'internal.member_2' && valuesOf(cells).length === 0;
      return this.#keyed(rule, given, () =>
        collectionsIn(this.reached).flatMap((table) => {
          const terms = nodesIn(table);
          const keys = isKey ? keysOf(table) : cells.filter((cell) => (terms as object[]).includes(cell));
          return keys.length > 0 ? [{ keys: valuesOf(keys), terms, isJoin: true }] : [];
        }),
      );
    });
  }

  /** As in `cap("EUR") := 100`, or `cap := 100 if args.currency == "EUR"`. */
  #cases(rule: RuleNode, name: Term): TableLookup[] {
    const branches = this.definitions
      .named(rule, name)
      .rules.flatMap((whole) => branchesOf(whole).map((branch) => ({ whole, branch })))
      .filter(({ branch }) => branch.head.value && branch.head.value.type !== 'boolean');
    const cases = branches.flatMap(({ whole, branch }) => [
      ...(branch.head.args ?? []).flatMap((constant, at) =>
        valuesOf([constant]).flatMap((key) =>
          this.#passedTo(rule, whole, at).map((behind) => ({ ...behind, keys: [key] })),
        ),
      ),
      ...(branch.body ?? [])
        .flatMap((line) => this.#matches(whole, line.negated ? undefined : callNodeOf(line)))
        .flatMap(({ given, values }) =>
          this.behind(whole, given).map((behind) => ({ ...behind, keys: valuesOf(values.map(({ term }) => term)) })),
        ),
    ]);
    const terms = nodesIn(branches.map(({ branch }) => branch.head.value));
    return cases.map((one) => ({
      ...one,
      keys: [...new Set(cases.flatMap(({ path, keys }) => (String(path) === String(one.path) ? keys : [])))],
      terms,
    }));
  }

  #passedTo(rule: RuleNode, called: RuleNode, at: number): Behind[] {
    return nodesIn(rule)
      .flatMap((node) => callNodeOf(node) ?? [])
      .filter(({ operator }) => this.definitions.named(rule, operator).rules.includes(called))
      .flatMap(({ args }) => this.behind(rule, args[at]));
  }

  /** Each side that an equality or an `in` tests, with the values that it must have. */
  #matches(rule: RuleNode, call: CallNode | undefined): { given: Term; other: Term; values: ExpressionMeaning[] }[] {
    const [left, right] = call?.args ?? [];
    if (!left || !right) return [];
    const match = (given: Term, other: Term, steps: ArgumentPath = []) => ({
      given,
      other,
      values: this.meanings.of(rule, other, steps),
    });
    if (call?.name === 'internal.member_2') return [match(left, right, [null])];
    return call?.name === 'equal' || call?.name === 'eq' ? [match(left, right), match(right, left)] : [];
  }
}

/**
 * Those that choose a limit, at once or by giving the key of a next table. Such a one keeps only the keys that lead to a
 * limit, or else has its keys as a guess.
 */
export function limitsAmong(
  lookups: TableLookup[],
  compared: Set<object>,
): (lookup: TableLookup) => TableLookup | undefined {
  const known = new Map<TableLookup, TableLookup | undefined>();
  const follow = (lookup: TableLookup): TableLookup | undefined => {
    const terms = new Set(lookup.terms);
    const [next, ...more] = lookups
      .filter((other) => other !== lookup && other.cells?.some((cell) => terms.has(cell)))
      .flatMap((other) => limitOf(other) ?? []);
    if (!next) return lookup.terms.some((term) => compared.has(term)) ? lookup : undefined;
    const listed = new Set(next.cells?.filter((cell) => next.keys.includes((cell as Term).value)));
    const rows = lookup.rows?.filter(([, row]) => nodesIn(row).some((cell) => listed.has(cell))) ?? [];
    const keys = rows.length > 0 ? valuesOf(rows.map(([key]) => key)) : lookup.keys;
    return { ...lookup, keys, hasFallback: false, guessed: rows.length === 0 || more.length > 0 || next.guessed };
  };
  const limitOf = (lookup: TableLookup): TableLookup | undefined => {
    // A join may lead back to its own table.
    if (!known.has(lookup)) known.set(lookup, undefined).set(lookup, follow(lookup));
    return known.get(lookup);
  };
  return limitOf;
}

/** Whether both are the same argument, or come from the same table. */
export function areAlike(one: Behind, other: Behind): boolean {
  return String(one.path) === String(other.path) && one.cells?.[0] === other.cells?.[0];
}

function isInput({ term }: ExpressionMeaning): boolean {
  return termName(term) === 'input';
}

function callerOf(meaning: ExpressionMeaning): ArgumentPath | undefined {
  const name = ['input', ...meaning.steps].join('.');
  return isInput(meaning) && CALLER.includes(name) ? [name] : undefined;
}

function keysOf({ type, value }: Term): Term[] {
  if (type === 'array') return (value as Term[]).map((_, index) => ({ type: 'number', value: index }));
  return type === 'object' ? (value as [Term, Term][]).map(([key]) => key) : [];
}

/** Those that are written out, and not inside another. */
function collectionsIn(rules: RuleNode[]): Term[] {
  const all = (nodesIn(rules) as unknown as Term[]).filter(({ type }) => COLLECTIONS.includes(type));
  const inner = new Set<object>(all.flatMap(({ value }) => nodesIn(value)));
  return all.filter((term) => !inner.has(term));
}
