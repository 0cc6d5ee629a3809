import { entryOf } from '../../util/maps.js';
import { callsIn, nodesIn, type RuleNode, ruleNameOf, type Term, termName } from './syntax.js';

/** Where a variable gets its value: from `term` in `rule`, or from each of its members. */
interface Source {
  rule: RuleNode;
  term: Term | undefined;
  each: boolean;
}

/** Follows variables back to what they stand for, through `some`, `every`, `:=` and function calls. */
export class Bindings {
  readonly #sources = new Map<RuleNode, Map<string, Source[]>>();
  readonly #paths = new Map<Source[], string>();

  constructor(rules: RuleNode[]) {
    const functions = new Map<string, RuleNode[]>();
    for (const rule of rules) if (rule.head.args) entryOf(functions, ruleNameOf(rule), () => []).push(rule);
    for (const rule of rules) {
      for (const { domain, value, symbols } of nodesIn(rule)) {
        const [member, of] = domain ? [value as Term, domain as Term] : (callsIn(symbols)[0]?.args.slice(-2) ?? []);
        this.#bind(rule, member, { rule, term: of, each: true });
      }
      for (const { name, args } of callsIn(rule)) {
        // `=` compares a variable that already has a value.
        const assigns = name === 'assign' || (name === 'eq' && this.sourcesOf(rule, termName(args[0])).length === 0);
        if (assigns) this.#bind(rule, args[0], { rule, term: args[1], each: false });
        for (const called of functions.get(name.replace(/.*\./, '')) ?? []) {
          for (const [index, term] of args.entries())
            this.#bind(called, called.head.args?.[index], { rule, term, each: false });
        }
      }
    }
  }

  sourcesOf(rule: RuleNode, variable: string): Source[] {
    return this.#sources.get(rule)?.get(variable) ?? [];
  }

  /** A term as a path such as `input.targets.*.kind`. A variable that stands for several things gives `?`. */
  pathOf(rule: RuleNode, term: Term | undefined): string {
    return termName(term).replace(/^[^.]+/, (variable) => {
      const sources = this.#sources.get(rule)?.get(variable);
      return sources ? this.#resolve(sources) : variable;
    });
  }

  #resolve(sources: Source[]): string {
    if (!this.#paths.has(sources)) {
      // A variable may lead back to itself.
      this.#paths.set(sources, '?');
      const [path, other] = new Set(
        sources.map(({ rule, term, each }) => this.pathOf(rule, term) + (each ? '.*' : '')),
      );
      if (path && other === undefined) this.#paths.set(sources, path);
    }
    return this.#paths.get(sources) ?? '?';
  }

  #bind(owner: RuleNode, variable: Term | undefined, source: Source): void {
    if (variable?.type !== 'var') return;
    const variables = entryOf(this.#sources, owner, () => new Map<string, Source[]>());
    entryOf(variables, termName(variable), () => []).push(source);
  }
}
