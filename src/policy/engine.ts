import type { BaseInput, PolicyInput } from '../schema/policy-input.js';
import { policyError, type Verdict, verdictSchema } from '../schema/verdict.js';
import { messageOf } from '../util/errors.js';
import { canonicalJson } from '../util/json.js';
import { foldedNamesIn } from './site.js';
import type { Refusals, UserRules } from './user-rules.js';
import { RegoModule } from './wasm.js';

export type Evaluate = (input: PolicyInput) => Verdict;
export type Rules = Pick<UserRules, 'batch'>;

const ENTRYPOINT = 'zonegate/decision';
const NO_REFUSALS: Refusals = { reasons: [] };

type Reason = Verdict['reasons'][number];

/** A set leaves Wasm in no particular order. The call's own reasons come first, and the user's last. */
function byPlace(a: Reason, b: Reason): number {
  const placeOf = ({ code, target = -1 }: Reason): number => (code ? target : Number.MAX_SAFE_INTEGER);
  const textOf = ({ code, rule }: Reason): string => code ?? canonicalJson(rule);
  return placeOf(a) - placeOf(b) || (textOf(a) < textOf(b) ? -1 : 1);
}

/** Decides by the base rules and the user's. The limits on a call bound the work of the base. */
export class Engine {
  readonly #base: RegoModule;

  constructor(
    wasm: string,
    data: object,
    readonly rules?: Rules,
  ) {
    this.#base = new RegoModule(wasm, ENTRYPOINT, data);
  }

  /** The value of a base rule that was built as an entrypoint. Throws if the evaluation fails. */
  query(entrypoint: string, input: object): unknown {
    return this.#base.query(entrypoint, input);
  }

  /** Runs `work`, which must be pure. Its `evaluate` never throws: a failure is the reason `policy_error`. */
  batch<T>(work: (evaluate: Evaluate) => T): T {
    if (!this.rules) return work((input) => this.decide(input));
    return this.rules.batch((refuse) => work((input) => this.decide(input, refuse(input))));
  }

  /** @param refusals What the user's rules made of `input`. */
  decide(
    { call, targets, grants, approvals, rejected, limits }: PolicyInput,
    { reasons: refusals, failure }: Refusals = NO_REFUSALS,
  ): Verdict {
    const { agent, role, effect, delegates, requested, carries_text, cwd, parent_roles } = call;
    const input: BaseInput = {
      call: { agent, role, effect, delegates, requested, carries_text, cwd, parent_roles },
      targets,
      folded: foldedNamesIn(targets, cwd),
      grants,
      approvals,
      rejected,
      limits,
      refusals,
    };
    try {
      const { data: verdict } = verdictSchema.safeParse(this.query(ENTRYPOINT, input));
      if (!verdict) return policyError('it gave no decision');
      verdict.reasons.sort(byPlace);
      verdict.observed?.sort(byPlace);
      return failure === undefined ? verdict : { ...verdict, failure };
    } catch (error) {
      return policyError(messageOf(error));
    }
  }
}
