import { z } from 'zod';
import { messageOf } from '../errors.js';
import { withinTime } from '../time-limit.js';
import type { PolicyInput } from './input.js';
import { POLICY_ERROR, type Verdict } from './verdict.js';
import { RegoModule } from './wasm.js';

/** What the user's rules make of one call. */
export type Refusals = Pick<Verdict, 'reasons' | 'failure'>;
export type Refuse = (input: PolicyInput) => Refusals;

/** Stored bundles have this entrypoint, and give `resultSchema` from it. */
export const RULES_ENTRYPOINT = 'zonegate/entry/refusals';
const resultSchema = z.object({ deny: z.array(z.unknown()), ask: z.array(z.unknown()) });

const TIME_LIMIT_MS = 500;
/** Once a rule has run away, the rest of its batch gets less, or many such calls would hold up all others. */
const SHORT_LIMIT_MS = 100;
const KEPT_REFUSALS = 100;

export function failed(failure: string): Refusals {
  return { reasons: [POLICY_ERROR], failure };
}

/** The user's own Rego, under limits of time and memory. A failure is the refusal `policy_error`. */
export class UserRules {
  readonly #module: RegoModule;

  constructor(wasm: string) {
    this.#module = new RegoModule(wasm, RULES_ENTRYPOINT);
  }

  /**
   * Runs `work`, which must be pure, under the time limit. Setting a limit costs more than an evaluation,
   * so one serves the whole batch. Only if it is reached does `work` run again, with one for each call.
   */
  batch<T>(work: (refuse: Refuse) => T): T {
    let limit = TIME_LIMIT_MS;
    const late = (): Refusals => {
      const refusals = failed(`it ran for more than ${limit} ms`);
      limit = SHORT_LIMIT_MS;
      return refusals;
    };
    return withinTime(
      limit,
      () => work((input) => this.#refusals(input)),
      () => work((input) => withinTime(limit, () => this.#refusals(input), late)),
    );
  }

  #refusals(input: PolicyInput): Refusals {
    try {
      const { data } = resultSchema.safeParse(this.#module.query(RULES_ENTRYPOINT, input));
      if (!data) return failed('"deny" and "ask" are not both sets');
      const reasons = (['deny', 'ask'] as const).flatMap((decision) =>
        data[decision].slice(0, KEPT_REFUSALS).map((rule) => ({ decision, rule })),
      );
      return { reasons };
    } catch (error) {
      return failed(messageOf(error));
    }
  }
}
