import { isObject } from '../../util/json.js';
import { type ArgumentPath, type Need, numbersAround, UNLIKELY, UNLIKELY_KEY } from '../argument-uses.js';
import { SHAPES } from '../shapes.js';
import type { Definitions } from './definitions.js';
import { factTestsIn, isFact } from './fact-tests.js';
import { argumentOf, type ExpressionMeaning, inputPathsOf, isTool, Meanings } from './meanings.js';
import { ShapeTests } from './shape-tests.js';
import { type CallNode, callNodeOf, type Expression, nodesIn, type RuleNode, type Term } from './syntax.js';
import { areAlike, type Behind, limitsAmong, type TableLookup, TableLookups } from './table-lookups.js';
import { namesIn } from './tool-tests.js';

/** What is known at a place in a rule, from the bodies that lead there. */
interface Scope {
  /** Arguments that the Rego has itself tested for. */
  tested: ArgumentPath[];
  /** Arguments for which it has itself picked some values, each with the line that does. */
  picked: [Behind, object][];
  tools: string[] | undefined;
  /** Under a `not`, what Rego skips refuses more. */
  isNegated: boolean;
}

const ORDERINGS = ['gt', 'gte', 'lt', 'lte'];
const ARITHMETIC = ['plus', 'minus', 'mul', 'div', 'rem', 'abs', 'round', 'ceil', 'floor'];
const AGGREGATES = ['sum', 'product', 'max', 'min'];
const MAX_FACT_KEYS = 16;
const NUMERIC_INPUT = /^(?:counts\.|time\.(?:unix|hour)$)/;

/** Finds the arguments whose absence would make Rego skip one refusal. */
export class Needs {
  readonly #meanings: Meanings;
  readonly #tables: TableLookups;
  readonly #numbers: number[];
  readonly #found = new Map<string, Need>();
  readonly #quoted: [ArgumentPath, Scope][] = [];
  readonly #lookups: [TableLookup, Scope, at: object][] = [];
  /** The names in a refusal's words, and the terms that they stand for. */
  readonly #wording = new Set<object>();
  /** The terms that a refusal measures something against. */
  readonly #compared = new Set<object>();
  /** The paths from `input` to what it measures by size. */
  readonly #ordered: ArgumentPath[] = [];
  readonly #entered = new Set<RuleNode>();

  /** @param reached The refusal's rule, and then all that it depends on. */
  constructor(
    private readonly definitions: Definitions,
    private readonly reached: RuleNode[],
  ) {
    this.#meanings = new Meanings(definitions, reached);
    this.#tables = new TableLookups(definitions, this.#meanings, reached);
    this.#numbers = numbersAround(
      nodesIn(reached).flatMap(({ type, value }) => (type === 'number' ? Number(value) : [])),
    );
  }

  find(): Need[] {
    for (const rule of this.reached.slice(0, 1))
      this.#enter(rule, { tested: [], picked: [], tools: undefined, isNegated: false });
    const limitsIn = (lookups: [TableLookup, ...unknown[]][]) =>
      limitsAmong(
        lookups.map(([lookup]) => lookup),
        this.#compared,
      );
    const mayLimit = limitsIn(this.#lookups);
    const joins = new Set(this.#lookups.filter(([lookup]) => lookup.isJoin && mayLimit(lookup)).map(([, , at]) => at));
    const unpicked = this.#lookups.filter(
      ([lookup, { picked }]) =>
        (lookup.keys.length > 0 || lookup.facts) &&
        !picked.some(([other, line]) => areAlike(other, lookup) && !joins.has(line)),
    );
    const limitOf = limitsIn(unpicked);
    for (const [lookup, scope] of unpicked) {
      const limit = limitOf(lookup);
      if (limit && !limit.hasFallback) this.#add(limit.path, 'key', limit.keys, scope, { guessed: limit.guessed });
      if (!lookup.hasFallback) this.#noteFactTable(lookup, scope);
    }

    // In a rule that tests no other argument, to quote one or to look it up may be the way to test it.
    const hasNeeds = [...this.#found.values()].some(({ expects }) => !SHAPES[expects]);
    const tested = this.reached.flatMap((rule) =>
      namesIn(rule).flatMap((name) => (this.#wording.has(name) ? [] : this.#pathsOf(rule, name))),
    );
    const onlyQuotes = ([first]: ArgumentPath): boolean =>
      hasNeeds || tested.some(([other]) => other && other !== first);
    for (const [path, scope] of this.#quoted) if (onlyQuotes(path)) this.#add(path, 'value', [UNLIKELY], scope);
    for (const [lookup, scope] of unpicked) {
      const { path, keys, terms, isJoin, hasFallback } = lookup;
      if (
        !isJoin &&
        !hasFallback &&
        !limitOf(lookup) &&
        onlyQuotes(path) &&
        terms.some((term) => this.#wording.has(term))
      )
        this.#add(path, 'label', keys, scope);
    }
    // A fallback or a `not` serves a key that the table lacks, but not a missing one.
    for (const [lookup, scope] of this.#lookups) {
      const { path, keys, hasDefault, isJoin } = lookup;
      // Where each member of a list of facts has a limit, no list and an empty one would have none.
      if (isFact(path) && path.includes(null) && !hasDefault)
        this.#add(path.slice(0, path.indexOf(null)), mayLimit(lookup) ? 'table' : 'value', [], scope);
      const listed = isFact(path) ? keys.slice(0, MAX_FACT_KEYS) : [];
      if (!hasDefault && !isJoin) this.#add(path, 'value', [UNLIKELY_KEY, ...listed], scope);
    }
    return [...this.#found.values()];
  }

  /** As in `args.amount > input.facts.caps[args.currency]`. Its keys are known only at the check. */
  #noteFactTable({ path, facts = [] }: TableLookup, scope: Scope): void {
    const peers = facts.filter((table) => this.#ordered.some((read) => String(read).startsWith(`${table},`)));
    if (peers.length > 0) this.#add(path, 'key', [], scope, { peers });
    // An empty one has no key to try, so it is made up like a missing one.
    for (const need of this.#found.values())
      if (need.below && peers.some((table) => String(table.slice(1)) === String(need.path.slice(1))))
        need.expects = 'table';
  }

  #enter(rule: RuleNode, scope: Scope): void {
    if (this.#entered.has(rule)) return;
    this.#entered.add(rule);
    this.#visit(rule, rule, scope);
    this.#entered.delete(rule);
  }

  /** Rego evaluates the terms of a negated line outside the `not`, so `isUnderNot` matters only in the rules that they name. */
  #visit(rule: RuleNode, node: unknown, outer: Scope, isUnderNot = false): void {
    if (Array.isArray(node)) for (const child of node) this.#visit(rule, child, outer, isUnderNot);
    if (!isObject(node)) return;
    const scope = Array.isArray(node.body) ? this.#narrowed(rule, node.body, outer) : outer;
    const call = callNodeOf(node);
    if (call) this.#note(rule, call, node.negated === true, scope);
    const facts = node.terms ? factTestsIn(rule, node as unknown as Expression, this.#meanings, this.#numbers) : [];
    for (const { path, probes, ...more } of facts) this.#add(path, 'value', probes, scope, more);
    for (const { path, expects, probes, ...more } of new ShapeTests(rule, this.#meanings).in(node))
      this.#add(path, expects, probes, scope, more);
    for (const lookup of this.#tables.in(rule, node)) this.#lookups.push([lookup, scope, node]);
    const wording =
      call?.name === 'sprintf' ? call.args : node === (this.reached[0] as object) ? rule.head.key : undefined;
    for (const name of namesIn(wording)) {
      this.#wording.add(name);
      for (const meaning of this.#meanings.of(rule, name)) {
        const path = requiredArgumentOf(meaning);
        if (path) this.#quoted.push([path, scope]);
        else if (!meaning.hasDefault) this.#wording.add(meaning.term);
      }
    }
    for (const used of this.definitions.named(rule, node as unknown as Term).rules)
      this.#enter(used, { ...scope, isNegated: scope.isNegated !== isUnderNot });
    for (const [key, child] of Object.entries(node)) {
      if (key === 'location' || key === 'ref') continue;
      this.#visit(rule, child, key === 'else' ? outer : scope, isUnderNot !== (node.negated === true));
    }
  }

  #narrowed(rule: RuleNode, body: Expression[], scope: Scope): Scope {
    const tested = body.flatMap((expression) => this.#testedBy(rule, expression, [rule]));
    const tools = body.map((expression) => this.#toolsNamedBy(rule, expression)).find(Boolean);
    const picked = body.flatMap((line) =>
      this.#pickedBy(rule, line).map((one): Scope['picked'][number] => [one, line]),
    );
    return {
      ...scope,
      tested: [...scope.tested, ...tested],
      picked: [...scope.picked, ...picked],
      tools: tools ?? scope.tools,
    };
  }

  /** As in `args.currency in object.keys(caps)`, or a bare `caps[args.currency]`. */
  #pickedBy(rule: RuleNode, expression: Expression): Behind[] {
    const call = callNodeOf(expression);
    if (expression.negated) return [];
    if (!call) return this.#tables.indexes(rule, expression.terms as Term);
    const picks = call.name === 'equal' || call.name === 'internal.member_2';
    return picks ? call.args.flatMap((arg) => this.#tables.behind(rule, arg)) : [];
  }

  #toolsNamedBy(rule: RuleNode, expression: Expression): string[] | undefined {
    const { name = '', args = [] } = callNodeOf(expression) ?? {};
    const isMember = name === 'internal.member_2';
    if (expression.negated || !(isMember || name === 'equal')) return undefined;
    const [left = [], right = []] = args.map((arg, side) =>
      this.#meanings.of(rule, arg, isMember && side ? [null] : []),
    );
    const names = left.length > 0 && left.every(isTool) ? right : right.length > 0 && right.every(isTool) ? left : [];
    const areKnown = names.length > 0 && names.every(({ term }) => term.type === 'string');
    return areKnown ? names.map(({ term }) => String(term.value)) : undefined;
  }

  /** The arguments that must be there for an expression to hold, where that is its point. */
  #testedBy(rule: RuleNode, expression: Expression, callers: RuleNode[]): ArgumentPath[] {
    const call = callNodeOf(expression);
    const term = call?.operator ?? (expression.terms as Term);
    const helpers = this.definitions.named(rule, term).rules.filter((helper) => !callers.includes(helper));
    // A fact that stands alone or is counted is what the rule is about.
    if (call && helpers.length === 0) {
      const counted = call.args.flatMap((arg) => this.#countedIn(rule, arg));
      return counted.some(isFact) ? [] : this.#presenceTestedBy(rule, call, expression.negated === true);
    }
    if (expression.negated) return [];
    const inHelpers = helpers.flatMap((helper) =>
      (helper.body ?? []).flatMap((inner) => this.#testedBy(helper, inner, [...callers, helper])),
    );
    return [...(call ? [] : this.#pathsOf(rule, term).filter((path) => !isFact(path))), ...inHelpers];
  }

  #presenceTestedBy(rule: RuleNode, { name, args }: CallNode, isNegated: boolean): ArgumentPath[] {
    const [left, right] = args;
    if (name.startsWith('is_')) return isNegated === (name === 'is_null') ? this.#pathsOf(rule, left) : [];
    if (name === 'internal.member_2') {
      if (isNegated) return this.#isEmpty(rule, right, [null]) ? this.#pathsOf(rule, left) : [];
      const keys = callNodeOf(right);
      if (keys?.name !== 'object.keys' || left?.type !== 'string') return [];
      return this.#pathsOf(rule, keys.args[0], [String(left.value)]);
    }
    if (name === (isNegated ? 'equal' : 'neq')) {
      const given = this.#isEmpty(rule, right) ? left : this.#isEmpty(rule, left) ? right : undefined;
      return [...this.#pathsOf(rule, given), ...this.#countedIn(rule, given)];
    }
    return ORDERINGS.includes(name) && !isNegated ? this.#countedIn(rule, name.startsWith('g') ? left : right) : [];
  }

  #note(rule: RuleNode, call: CallNode, isNegated: boolean, scope: Scope): void {
    const { name, args } = call;
    if (this.#presenceTestedBy(rule, call, isNegated).length > 0) {
      // `count(args.to) > caps[args.plan]` still has a limit.
      const limits = ORDERINGS.includes(name) ? args.flatMap((arg) => this.#meanings.of(rule, arg)) : [];
      for (const { term, hasDefault } of limits) if (!hasDefault) this.#compared.add(term);
      return;
    }
    if (ORDERINGS.includes(name)) {
      for (const [side, arg] of args.entries()) {
        const others = this.#meanings.of(rule, args[1 - side]);
        if (others.some(isNumber)) this.#noteOrdered(rule, arg, 'number', scope);
        else this.#noteOrdered(rule, arg, 'number or text', scope, [], inputPathsOf(others));
      }
    } else if (name === 'neq' || isNegated) {
      // A probe must fail the test, and any text would pass `is_string`. Two missing sides must differ.
      for (const [side, arg] of args.entries())
        this.#noteValue(rule, arg, name.startsWith('is_') ? null : `${side || ''}${UNLIKELY}${side || ''}`, scope);
    }
    // `count(reason) < 5` and `count(reason) == 0` are meant for a call with no reason too.
    if (isNegated || name === 'neq' || name === 'equal' || ORDERINGS.includes(name)) {
      for (const path of args.flatMap((arg) => this.#countedIn(rule, arg))) this.#add(path, 'value', [[]], scope);
    }
  }

  #noteOrdered(
    rule: RuleNode,
    term: Term | undefined,
    expects: Need['expects'],
    scope: Scope,
    steps: ArgumentPath = [],
    peers: ArgumentPath[] = [],
  ): void {
    for (const meaning of this.#meanings.of(rule, term, steps)) {
      if (!meaning.hasDefault) this.#compared.add(meaning.term);
      const path = requiredArgumentOf(meaning);
      if (!meaning.hasDefault) this.#ordered.push(...inputPathsOf([meaning]));
      const probes = expects === 'number' ? this.#numbers : [...this.#numbers, '~'];
      if (path) this.#add(path, expects, probes, scope, peers.length > 0 ? { peers } : {});
      // A default serves a missing argument, but not one of another type.
      const optional = meaning.hasDefault && expects === 'number' ? argumentOf(meaning) : undefined;
      if (optional) this.#add(optional, expects, probes, scope, { optional: optional.length, guessed: true });
      const { name = '', args = [] } = callNodeOf(meaning.term) ?? {};
      // An empty list has no largest member. Of arguments that means nothing to refuse, but of facts no limit.
      const lists = name === 'max' || name === 'min' ? this.#meanings.of(meaning.rule, args[0]) : [];
      for (const list of lists.flatMap((one) => [argumentOf(one) ?? []]).filter(isFact))
        this.#add(
          list,
          'table',
          probes.map((probe) => [probe]),
          scope,
        );
      for (const arg of args) {
        if (AGGREGATES.includes(name)) this.#noteOrdered(meaning.rule, arg, expects, scope, [null], peers);
        else if (ARITHMETIC.includes(name)) this.#noteOrdered(meaning.rule, arg, 'number', scope);
        else if (name === 'to_number') this.#noteOrdered(meaning.rule, arg, 'number or text', scope);
      }
      // As in `to_number(trim_suffix(args.memory, "Gi"))`.
      const leaves = name === 'to_number' ? this.#meanings.leavesOf(meaning.rule, args[0]) : [];
      for (const leaf of leaves.filter(({ through }) => through))
        this.#add(requiredArgumentOf(leaf) ?? [], 'value', this.#numbers.map(String), scope);
    }
  }

  #noteValue(rule: RuleNode, term: Term | undefined, probe: unknown, scope: Scope): void {
    for (const meaning of this.#meanings.of(rule, term)) {
      if (!meaning.hasDefault) this.#compared.add(meaning.term);
      const path = requiredArgumentOf(meaning);
      if (path) this.#add(path, 'value', [probe], scope);
      const { name = 'count', args = [] } = callNodeOf(meaning.term) ?? {};
      if (name !== 'count') for (const arg of args) this.#noteValue(meaning.rule, arg, probe, scope);
    }
  }

  #add(
    path: ArgumentPath,
    expects: Need['expects'],
    probes: unknown[],
    { tested, tools, isNegated }: Scope,
    more: Partial<Need> = {},
  ): void {
    // Where the rule goes through all arguments, it needs none in particular.
    if (typeof path[0] !== 'string') return;
    const depths = tested.filter((test) => test.every((step, at) => step === path[at])).map(({ length }) => length);
    const isOnlyPresence = expects !== 'key' && expects !== 'label' && !SHAPES[expects] && !more.guessed;
    if (isOnlyPresence && depths.includes(path.length)) return;
    const need = { path, expects, probes, optional: isNegated ? path.length : Math.max(0, ...depths), tools, ...more };
    this.#found.set(JSON.stringify(need), need);
  }

  #pathsOf(rule: RuleNode, term: Term | undefined, steps: ArgumentPath = []): ArgumentPath[] {
    return this.#meanings
      .of(rule, term, steps)
      .map(argumentOf)
      .filter((path) => path !== undefined);
  }

  #countedIn(rule: RuleNode, term: Term | undefined): ArgumentPath[] {
    return this.#meanings.of(rule, term).flatMap((meaning) => {
      const call = callNodeOf(meaning.term);
      const counted = call?.name === 'count' ? this.#meanings.of(meaning.rule, call.args[0]) : [];
      return counted.map(requiredArgumentOf).filter((path) => path !== undefined);
    });
  }

  #isEmpty(rule: RuleNode, term: Term | undefined, steps: ArgumentPath = []): boolean {
    const meanings = this.#meanings.of(rule, term, steps);
    const isEmpty = ({ term: { value } }: ExpressionMeaning): boolean =>
      !value || (typeof value === 'object' && Object.keys(value).length === 0);
    return meanings.length > 0 && meanings.every(isEmpty);
  }
}

function requiredArgumentOf(meaning: ExpressionMeaning): ArgumentPath | undefined {
  return meaning.hasDefault ? undefined : argumentOf(meaning);
}

function isNumber({ term, steps }: ExpressionMeaning): boolean {
  if (term.type === 'var') return term.value === 'input' && NUMERIC_INPUT.test(steps.join('.'));
  return term.type === 'number' || [...ARITHMETIC, 'count', 'sum', 'to_number'].includes(callNodeOf(term)?.name ?? '');
}
