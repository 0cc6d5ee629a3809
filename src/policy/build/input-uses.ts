import type { z } from 'zod';
import { inputSchema } from '../input.js';
import type { Finding } from './lint.js';
import {
  callsIn,
  type Module,
  nameOf,
  nodesIn,
  partsOf,
  type RuleNode,
  referencesIn,
  ruleNameOf,
  type Term,
} from './syntax.js';

const { call, time, targets } = inputSchema.shape;
const TARGET = 'input.targets.*';

/** The fields that hold one of a few words. */
const WORDS: Record<string, z.ZodType> = {
  'input.call.effect': call.shape.effect,
  'input.time.weekday': time.shape.weekday,
  [`${TARGET}.kind`]: targets.element.shape.kind,
  [`${TARGET}.effect`]: targets.element.shape.effect,
};

const COMPARISONS = ['equal', 'neq', 'eq', 'internal.member_2'];

/** The variables of a rule that stand for a part of `input`, and the path of each. */
type Bindings = Map<string, string>;

/** Finds what `opa check` does not: a word that a field never holds, and a misspelt field inside a function. */
export class InputUses {
  readonly #bindings = new Map<RuleNode, Bindings>();

  constructor(modules: Module[]) {
    const rules = modules.flatMap((module) => module.rules ?? []);
    for (const rule of rules) this.#bindings.set(rule, new Map());
    const functions = rules.filter(({ head }) => head.args);
    // A target may be handed down through several functions, so this runs until it learns no more.
    for (let known = -1; known < this.#count(); ) {
      known = this.#count();
      for (const rule of rules) this.#learn(rule, functions);
    }
  }

  *findingsIn(module: Module): Generator<Finding> {
    for (const rule of module.rules ?? []) {
      const parameters = (rule.head.args ?? []).map(nameOf);
      for (const reference of referencesIn(rule)) {
        const [variable = '', field = '*'] = nameOf(reference).split('.');
        const isTarget = parameters.includes(variable) && this.#bindings.get(rule)?.get(variable) === TARGET;
        if (isTarget && field !== '*' && !Object.hasOwn(targets.element.shape, field)) {
          yield [reference, `undefined ref: ${variable}.${field}${oneOf(Object.keys(targets.element.shape))}`];
        }
      }
      for (const { name, args } of callsIn(rule)) {
        if (COMPARISONS.includes(name)) yield* this.#wrongWords(rule, args);
      }
    }
  }

  *#wrongWords(rule: RuleNode, sides: Term[]): Generator<Finding> {
    const words = sides.flatMap((side) => (side.type === 'ref' ? [] : [side, ...partsOf(side)]));
    for (const side of sides) {
      for (const word of words.filter(({ type }) => type === 'string')) {
        const issue = WORDS[this.#pathOf(rule, side)]?.safeParse(word.value).error?.issues[0];
        if (!issue) continue;
        const never = `${nameOf(side)} is never ${JSON.stringify(word.value)}`;
        yield [word, issue.code === 'invalid_value' ? never + oneOf(issue.values) : issue.message];
      }
    }
  }

  #learn(rule: RuleNode, functions: RuleNode[]): void {
    const bind = (owner: RuleNode, variable: Term | undefined, path: string): void => {
      const bindings = this.#bindings.get(owner);
      const name = nameOf(variable);
      if (variable?.type === 'var' && path.startsWith('input.') && !bindings?.has(name)) bindings?.set(name, path);
    };
    for (const { domain, value, symbols } of nodesIn(rule)) {
      if (domain) bind(rule, value as Term, `${this.#pathOf(rule, domain as Term)}.*`);
      const [some] = symbols ? callsIn(symbols) : [];
      if (some) bind(rule, some.args.at(-2), `${this.#pathOf(rule, some.args.at(-1))}.*`);
    }
    for (const { name, args } of callsIn(rule)) {
      if (name === 'assign') bind(rule, args[0], this.#pathOf(rule, args[1]));
      for (const called of functions.filter((candidate) => ruleNameOf(candidate) === name.split('.').at(-1))) {
        for (const [index, arg] of args.entries()) bind(called, called.head.args?.[index], this.#pathOf(rule, arg));
      }
    }
  }

  #pathOf(rule: RuleNode, term: Term | undefined): string {
    return nameOf(term).replace(/^[^.]+/, (variable) => this.#bindings.get(rule)?.get(variable) ?? variable);
  }

  #count(): number {
    return [...this.#bindings.values()].reduce((sum, { size }) => sum + size, 0);
  }
}

export function oneOf(choices: unknown[] | undefined): string {
  return choices?.length ? `. Use one of: ${choices.join(', ')}` : '';
}
