import { z } from 'zod';
import type { PolicyInput } from '../schema/policy-input.js';
import { POLICY_ERROR, type Verdict } from '../schema/verdict.js';
import { behaviourOf } from '../targets/tools/behaviour.js';
import type { Declarations } from '../targets/tools/declarations.js';
import { messageOf } from '../util/errors.js';
import { canonicalJson, extended, isObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';
import { withinTime } from '../util/time-limit.js';
import { type ArgumentPath, type ArgumentUses, BESIDE_ARGUMENTS, type NeedyRule } from './argument-uses.js';
import { probedPartsOf, type ReadCall, refusalIfSkipped, UNFIT_PROBE, withArguments } from './skipped-rules.js';
import { readingsOf } from './spellings.js';
import { type UnanalysedRule, unanalysedUsesIn } from './unanalysed-rules.js';
import { RegoModule } from './wasm.js';

/** What the user's rules make of one call. */
export type Refusals = Pick<Verdict, 'reasons' | 'failure'> & { isLate?: true };
export type Refuse = (input: PolicyInput) => Refusals;

export interface RunnableRules {
  wasm: string;
  sources?: Record<string, string>;
  /** Bundles of the first release lack it. */
  arguments?: ArgumentUses | undefined;
}

/** Stored bundles have this entrypoint, and give `resultSchema` from it. */
export const RULES_ENTRYPOINT = 'zonegate/entry/refusals';
const resultSchema = z.object({ deny: z.array(z.unknown()), ask: z.array(z.unknown()) });
/**
 * Those with `arguments` have this one too. It gives the refusals of the rule whose index is `input.rule`. For
 * `input.fits` it gives an empty set if that rule could refuse no call of the tool.
 */
export const ONE_RULE_ENTRYPOINT = 'zonegate/entry/alone';

const SETS = ['deny', 'ask'] as const;

/** In milliseconds. */
export interface TimeLimits {
  batch: number;
  call: number;
}

const FULL_LIMITS: TimeLimits = { batch: 500, call: 500 };
const KEPT_REFUSALS = 100;
const KEPT_TOOLS = 1000;

export function failed(failure: string): Refusals {
  return { reasons: [POLICY_ERROR], failure };
}

/** One of each code comes first, or the many refusals of an observed rule could push out one that is enforced. */
function kept(refusals: Refusals['reasons']): Refusals['reasons'] {
  if (refusals.length <= KEPT_REFUSALS) return refusals;
  const byCode = new Map(refusals.map((refusal) => [isObject(refusal.rule) ? refusal.rule.code : undefined, refusal]));
  return [...new Set([...byCode.values(), ...refusals])].slice(0, KEPT_REFUSALS);
}

/** The user's own Rego, under limits of time and memory. A failure is the refusal `policy_error`. */
export class UserRules {
  readonly #module: RegoModule;
  readonly #needy: (NeedyRule | UnanalysedRule)[];
  /** The fields that the rules use like arguments. */
  readonly #beside: string[];
  /** The arguments that count under any spelling. */
  readonly #spelled: ArgumentPath[];
  readonly #needyByTool = new Map<string, [number, NeedyRule | UnanalysedRule][]>();

  constructor(
    { wasm, sources = {}, arguments: uses }: RunnableRules,
    private readonly declarations: Declarations = { tools: {}, programs: {} },
  ) {
    this.#module = new RegoModule(wasm, RULES_ENTRYPOINT);
    const { read, rules } = uses ?? unanalysedUsesIn(sources);
    const paths = [...read, ...rules.flatMap(({ needs }) => needs.map(({ path }) => path))];
    this.#needy = rules;
    this.#beside = BESIDE_ARGUMENTS.filter((name) => paths.some(([first]) => first === name));
    this.#spelled = read.filter(([first]) => !BESIDE_ARGUMENTS.includes(first ?? ''));
  }

  refuse(input: PolicyInput, limit = FULL_LIMITS.call): Refusals {
    const late = (): Refusals => ({ ...failed(`it ran for more than ${limit} ms`), isLate: true });
    return withinTime(limit, () => this.#refusals(input), late);
  }

  /**
   * Runs `work`, which must be pure, under the time limit. Setting a limit costs more than an evaluation,
   * so one serves the whole batch. Only if it is reached does `work` run again, with one for each call.
   */
  batch<T>(work: (refuse: Refuse) => T, limits = FULL_LIMITS): T {
    return withinTime(
      limits.batch,
      () => work((input) => this.#refusals(input)),
      () => work((input) => this.refuse(input, limits.call)),
    );
  }

  #refusals(input: PolicyInput): Refusals {
    try {
      const { tool, args } = input.call;
      const readings = readingsOf(probedPartsOf(input, this.#beside), this.#spelled);
      const declared = (): string[] => Object.keys(behaviourOf(this.declarations, tool, args).params ?? {});
      const found = [
        ...readings.flatMap((reading) => this.#plain(reading === args ? input : withArguments(input, reading))),
        ...this.#skipped({ input, readings, declared }),
      ];
      const distinct =
        readings.length > 1 ? [...new Map(found.map((one) => [canonicalJson(one), one])).values()] : found;
      return {
        reasons: SETS.flatMap((set) => kept(distinct.filter(({ decision }) => decision === set))),
      };
    } catch (error) {
      return failed(messageOf(error));
    }
  }

  #plain(input: PolicyInput): Refusals['reasons'] {
    const { data } = resultSchema.safeParse(this.#module.query(RULES_ENTRYPOINT, input));
    if (!data) throw new Error('"deny" and "ask" are not both sets');
    return SETS.flatMap((decision) => kept(data[decision].map((rule) => ({ decision, rule }))));
  }

  #skipped(call: ReadCall): Refusals['reasons'] {
    return this.#needyFor(call.input.call.tool).flatMap(([index, needy]) => {
      const rule = refusalIfSkipped(needy, call, (input) =>
        'mayHaveGiven' in needy ? this.#amongAll(needy, input) : this.#alone(extended(input, { rule: index })),
      );
      return rule ? [{ decision: needy.decision, rule }] : [];
    });
  }

  #amongAll(needy: UnanalysedRule, input: PolicyInput): unknown[] {
    try {
      return this.#plain(input).flatMap(({ decision, rule }) =>
        decision === needy.decision && needy.mayHaveGiven(rule) ? [rule] : [],
      );
    } catch {
      // It may be another rule that cannot take the probe.
      return [];
    }
  }

  #needyFor(tool: string): [number, NeedyRule | UnanalysedRule][] {
    if (this.#needyByTool.size > KEPT_TOOLS) this.#needyByTool.clear();
    return entryOf(this.#needyByTool, tool, () =>
      this.#needy.flatMap((needy, fits): [number, NeedyRule | UnanalysedRule][] => {
        if ('mayPick' in needy) return [[fits, { ...needy, readsTool: needy.readsTool && needy.mayPick(tool) }]];
        return this.#alone({ call: { tool }, fits }).length > 0 ? [[fits, needy]] : [];
      }),
    );
  }

  #alone(input: object): unknown[] {
    try {
      return z.array(z.unknown()).parse(this.#module.query(ONE_RULE_ENTRYPOINT, input));
    } catch {
      return [UNFIT_PROBE];
    }
  }
}
