import { z } from 'zod';
import { inputSchema } from '../../schema/policy-input.js';
import { Bindings } from './bindings.js';
import type { LintFinding } from './lint.js';
import { callsIn, type Module, partsOf, type RuleNode, referencesIn, type Term, termName } from './syntax.js';

const COMPARISONS = ['equal', 'neq', 'eq', 'internal.member_2'];

/**
 * Finds fields that `input` lacks, and words that a field never holds. `opa check` finds only some of
 * the former: one in each rule, none in a function, and none while the Rego has another kind of error.
 */
export class InputUses {
  readonly #bindings: Bindings;

  constructor(modules: Module[]) {
    this.#bindings = new Bindings(modules.flatMap(({ rules = [] }) => rules));
  }

  *findingsIn({ rules = [] }: Module): Generator<LintFinding> {
    for (const rule of rules) {
      for (const reference of referencesIn(rule)) {
        const fields = fieldsMissedBy(this.#bindings.pathOf(rule, reference), partsOf(reference).length - 1);
        if (fields) yield [reference, `undefined ref: ${termName(reference)}${oneOf(fields)}`];
      }
      for (const { name, args } of callsIn(rule)) {
        if (COMPARISONS.includes(name)) yield* this.#wrongWords(rule, args);
      }
    }
  }

  *#wrongWords(rule: RuleNode, sides: Term[]): Generator<LintFinding> {
    const words = sides.flatMap((side) => (side.type === 'ref' ? [] : [side, ...partsOf(side)]));
    for (const side of sides) {
      const schema = schemaAt(this.#bindings.pathOf(rule, side));
      for (const word of words.filter(({ type }) => type === 'string')) {
        const issue = schema?.safeParse(word.value).error?.issues[0];
        if (!issue || issue.code === 'invalid_type') continue;
        const never = `${termName(side)} is never ${JSON.stringify(word.value)}`;
        yield [word, issue.code === 'invalid_value' ? never + oneOf(issue.values) : issue.message];
      }
    }
  }
}

/** If one of the last `own` steps of `path` names no field, the fields that it could have named. */
function fieldsMissedBy(path: string, own: number): string[] | undefined {
  const [, holder = '', step = ''] = /^(.*)\.([^.]*)$/.exec(path) ?? [];
  const schema = own > 0 ? schemaAt(holder) : undefined;
  if (!(schema instanceof z.ZodObject)) return own > 1 ? fieldsMissedBy(holder, own - 1) : undefined;
  return step === '*' || Object.hasOwn(schema.shape, step) ? undefined : Object.keys(schema.shape);
}

function schemaAt(path: string): z.ZodType | undefined {
  const [root, ...steps] = path.split('.');
  return steps.reduce(stepInto, root === 'input' ? inputSchema : undefined);
}

function stepInto(schema: z.ZodType | undefined, step: string): z.ZodType | undefined {
  if (schema instanceof z.ZodArray) return step === '*' ? (schema.element as z.ZodType) : undefined;
  return schema instanceof z.ZodObject && Object.hasOwn(schema.shape, step) ? schema.shape[step] : undefined;
}

export function oneOf(choices: unknown[] | undefined): string {
  return choices?.length ? `. Use one of: ${choices.join(', ')}` : '';
}
