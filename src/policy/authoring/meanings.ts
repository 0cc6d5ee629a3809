import { type ArgumentPath, FACTS, OPTIONAL_FIELDS } from '../argument-uses.js';
import { Bindings } from './bindings.js';
import type { Definitions } from './definitions.js';
import { type CallNode, callNodeOf, partsOf, type RuleNode, type Term, termName } from './syntax.js';

/** What is at `steps` below `term`, where that is `input`, a constant or a call of a built-in. */
export interface ExpressionMeaning {
  rule: RuleNode;
  term: Term;
  steps: ArgumentPath;
  /** Something stands in for it where it is missing. */
  hasDefault: boolean;
  /** For a leaf: the built-ins that it passes through. */
  through?: string[];
}

export function argumentOf({ term, steps }: ExpressionMeaning): ArgumentPath | undefined {
  if (termName(term) !== 'input') return undefined;
  for (const length of [1, 2]) {
    const name = ['input', ...steps.slice(0, length)].join('.');
    if (name === FACTS || OPTIONAL_FIELDS.includes(name)) return [name, ...steps.slice(length)];
  }
  return steps[0] === 'call' && steps[1] === 'args' ? steps.slice(2) : undefined;
}

/** Those that are in `input`, as paths from there. */
export function inputPathsOf(meanings: ExpressionMeaning[]): ArgumentPath[] {
  return meanings.flatMap(({ term, steps }) => (termName(term) === 'input' ? [steps] : []));
}

export function isTool({ term, steps }: ExpressionMeaning): boolean {
  return termName(term) === 'input' && steps.join('.') === 'call.tool';
}

/** Follows a term back through variables, imports, rules, functions and collections, within some of the rules. */
export class Meanings {
  readonly #bindings: Bindings;
  /** The terms that are being followed. A variable may lead back to itself. */
  readonly #open = new Set<Term>();

  constructor(
    private readonly definitions: Definitions,
    rules: RuleNode[],
  ) {
    this.#bindings = new Bindings(rules);
  }

  of(rule: RuleNode, term: Term | undefined, steps: ArgumentPath = []): ExpressionMeaning[] {
    if (!term || this.#open.has(term)) return [];
    this.#open.add(term);
    const meanings = this.#follow(rule, term, steps);
    this.#open.delete(term);
    return meanings;
  }

  /** What a term is, or what built-ins such as `lower` make it from. */
  leavesOf(rule: RuleNode, term: Term | undefined, steps: ArgumentPath = []): ExpressionMeaning[] {
    return this.of(rule, term, steps).flatMap((meaning) => {
      const call = callNodeOf(meaning.term);
      const leaves = call?.args.flatMap((arg) => this.leavesOf(meaning.rule, arg)) ?? [];
      return call ? leaves.map((leaf) => ({ ...leaf, through: [call.name, ...(leaf.through ?? [])] })) : [meaning];
    });
  }

  isBuiltin(rule: RuleNode, { operator }: CallNode): boolean {
    return this.definitions.named(rule, operator).rules.length === 0;
  }

  #follow(rule: RuleNode, term: Term, steps: ArgumentPath): ExpressionMeaning[] {
    if (term.type === 'var' || term.type === 'ref') return this.#ofName(rule, term, steps);
    const call = callNodeOf(term);
    if (call?.name === 'object.get') {
      const [object, key, fallback] = call.args;
      const keys = key?.type === 'array' ? partsOf(key) : key ? [key] : [];
      const found = this.#below(rule, keys, steps).flatMap((path) => this.of(rule, object, path));
      return [
        ...found.map((meaning) => (termName(meaning.term) === 'input' ? { ...meaning, hasDefault: true } : meaning)),
        ...this.of(rule, fallback, steps),
      ];
    }
    const functions = call ? this.definitions.named(rule, call.operator).rules : [];
    if (functions.length > 0) return this.#ofRules(functions, steps);
    const members = steps.length > 0 ? membersOf(term, steps[0]) : undefined;
    return (
      members?.flatMap((member) => this.of(rule, member, steps.slice(1))) ?? [{ rule, term, steps, hasDefault: false }]
    );
  }

  #ofName(rule: RuleNode, term: Term, steps: ArgumentPath): ExpressionMeaning[] {
    const [variable = term, ...own] = partsOf(term);
    const sources = this.#bindings.sourcesOf(rule, termName(variable));
    if (sources.length > 0) {
      return this.#below(rule, own, steps).flatMap((path) =>
        sources.flatMap((source) => this.of(source.rule, source.term, source.each ? [null, ...path] : path)),
      );
    }
    const { rules, rest } = this.definitions.named(rule, term);
    if (rules.length > 0) return this.#below(rule, rest, steps).flatMap((path) => this.#ofRules(rules, path));
    const [head = term, ...parts] = this.definitions.expanded(rule, term);
    return this.#below(rule, parts, steps).flatMap((path) =>
      head.type === 'var' ? [{ rule, term: head, steps: path, hasDefault: false }] : this.of(rule, head, path),
    );
  }

  #ofRules(rules: RuleNode[], steps: ArgumentPath): ExpressionMeaning[] {
    const meanings = rules.flatMap((rule) =>
      branchesOf(rule).flatMap(({ head: { key, value } }) =>
        value
          ? this.of(rule, value, key ? steps.slice(1) : steps)
          : steps.length > 0
            ? this.of(rule, key, steps.slice(1))
            : [],
      ),
    );
    const hasDefault = rules.some((rule) => rule.default || branchesOf(rule).slice(1).some(isUnconditional));
    return hasDefault ? meanings.map((meaning) => ({ ...meaning, hasDefault })) : meanings;
  }

  /** The paths that `keys` may spell, each followed by `steps`. */
  #below(rule: RuleNode, keys: Term[], steps: ArgumentPath): ArgumentPath[] {
    return keys.reduceRight(
      (paths: ArgumentPath[], key) => {
        const meanings = this.of(rule, key);
        const isKnown = meanings.length > 0 && meanings.every(({ term }) => term.type === 'string');
        const names = isKnown ? meanings.map(({ term }) => String(term.value)) : [null];
        return names.flatMap((name) => paths.map((path) => [name, ...path]));
      },
      [steps],
    );
  }
}

export function branchesOf(rule: RuleNode): RuleNode[] {
  return rule.else ? [rule, ...branchesOf(rule.else)] : [rule];
}

function isUnconditional({ body = [] }: RuleNode): boolean {
  return body.every(({ terms }) => (terms as Term).value === true);
}

/** What a collection that is written out, or built by a comprehension, may hold at `step`. */
function membersOf(term: Term, step: ArgumentPath[number] | undefined): Term[] | undefined {
  if (term.type === 'array' || term.type === 'set') return partsOf(term);
  if (term.type === 'object') {
    const fields = term.value as [Term, Term][];
    return fields.flatMap(([key, value]) =>
      step === null || key.type !== 'string' || key.value === step ? [value] : [],
    );
  }
  if (!term.type.endsWith('comprehension')) return undefined;
  const built = term.value as { term?: Term; value?: Term };
  return [built.term ?? built.value ?? []].flat();
}
