import type { Policy } from '../../policy/policy.js';
import type { Refusals, RunnableRules, TimeLimits } from '../../policy/user-rules.js';
import type { CheckRequest } from '../../schema/check.js';
import type { PolicyInput } from '../../schema/policy-input.js';
import type { Verdict } from '../../schema/verdict.js';
import { entryOf } from '../../util/maps.js';
import { Batches } from '../batches.js';
import { LazyThread } from './lazy-thread.js';
import type { RuleCalls } from './rules-thread.js';

export type EvaluateCall = (input: PolicyInput, request: CheckRequest) => Verdict;

const MAIN_THREAD_LIMITS: TimeLimits = { batch: 20, call: 10 };
/** A call whose input changes this often while the thread is at work gets its full time on the main thread. */
const MAX_TRIPS = 4;

/** The user's rules need more time for a call than the main thread has. */
export class SlowRule extends Error {
  constructor(
    readonly policy: Policy,
    readonly input: PolicyInput,
  ) {
    super();
  }
}

/** Runs the user's rules on a thread of their own for the calls on which they are slow, so that those hold up no other. */
export class SlowRules {
  readonly #thread = new LazyThread<RuleCalls>('rules-thread.js', {});
  readonly #policyByThread = new WeakMap<object, Policy>();
  /** What the thread has answered for a call, by `keyOf`. */
  readonly #answers = new WeakMap<CheckRequest, Map<string, Refusals>>();
  // A session has one call on the thread at a time, so that sessions take turns.
  readonly #turns = new Batches<SlowRule, Refusals>(async (_, slow) => {
    const answers: Refusals[] = [];
    for (const each of slow) answers.push(await this.#ask(each));
    return answers;
  });

  /** Runs `work`, which must be pure. Its result is of no use if any request is `slow`. */
  batch<T>(
    policy: Policy,
    requests: CheckRequest[],
    work: (evaluate: EvaluateCall) => T,
  ): { result: T; slow: Map<CheckRequest, SlowRule> } {
    const { engine } = policy;
    const slow = new Map<CheckRequest, SlowRule>();
    if (!engine.rules) return { result: work((input) => engine.decide(input)), slow };
    const isHurried = requests.every((request) => (this.#answers.get(request)?.size ?? 0) < MAX_TRIPS);
    const result = engine.rules.batch(
      (refuse) =>
        work((input, request) => {
          const answer = this.#answerFor(request, policy, input);
          if (answer) return engine.decide(input, answer);
          const refusals = refuse(input);
          if (refusals.isLate && isHurried && !slow.has(request)) slow.set(request, new SlowRule(policy, input));
          return engine.decide(input, refusals);
        }),
      isHurried ? MAIN_THREAD_LIMITS : undefined,
    );
    return { result, slow };
  }

  /** Has the thread run the rules. The request must then be decided anew. */
  async runAside(request: CheckRequest, slow: SlowRule): Promise<void> {
    const refusals = await this.#turns.add(`${request.agent}\n${request.session}`, slow);
    entryOf(this.#answers, request, () => new Map()).set(keyOf(slow.policy, slow.input), refusals);
  }

  close(): Promise<void> {
    return this.#thread.close();
  }

  #answerFor(request: CheckRequest, policy: Policy, input: PolicyInput): Refusals | undefined {
    const answers = this.#answers.get(request);
    // A failure refuses the call, so it need not be for the very same input.
    return answers && ([...answers.values()].find(({ failure }) => failure) ?? answers.get(keyOf(policy, input)));
  }

  #ask({ policy, input }: SlowRule): Promise<Refusals> {
    return this.#thread.run((calls) => {
      const isSent = this.#policyByThread.get(calls) === policy;
      this.#policyByThread.set(calls, policy);
      return calls.refuse(input, isSent ? undefined : [policy.rules as RunnableRules, policy.declarations]);
    });
  }
}

/** All that an answer depends on, but for the request's own arguments and the seconds that it took. */
function keyOf({ revision, rules }: Policy, { call, time, counts, ...rest }: PolicyInput): string {
  const readsCounts = Object.values(rules?.sources ?? {}).some((rego) => /\bcounts\b/.test(rego));
  return JSON.stringify([revision, { ...call, args: null }, { ...time, unix: null }, readsCounts && counts, rest]);
}
