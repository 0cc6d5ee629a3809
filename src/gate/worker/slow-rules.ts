import type { Policy } from '../../policy/policy.js';
import { failed, type Refusals, type RunnableRules, type TimeLimits } from '../../policy/user-rules.js';
import type { CheckRequest } from '../../schema/check.js';
import type { PolicyInput } from '../../schema/policy-input.js';
import type { Verdict } from '../../schema/verdict.js';
import { FairQueue } from '../../util/fair-queue.js';
import { entryOf } from '../../util/maps.js';
import { LazyThread } from './lazy-thread.js';
import type { RuleCalls } from './rules-thread.js';

export type EvaluateCall = (input: PolicyInput, request: CheckRequest) => Verdict;

const MAIN_THREAD_LIMITS: TimeLimits = { batch: 20, call: 10 };
/** A call whose input changes this often while the thread is at work gets its full time on the main thread. */
const MAX_TRIPS = 4;

const KNOWN_SLOW: Refusals = { ...failed('it is slow'), isLate: true };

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
  readonly #turns = new FairQueue(1);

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
          const refusals = isHurried && this.#answers.has(request) ? KNOWN_SLOW : refuse(input);
          if (refusals.isLate && isHurried && !slow.has(request)) slow.set(request, new SlowRule(policy, input));
          return engine.decide(input, refusals);
        }),
      isHurried ? MAIN_THREAD_LIMITS : undefined,
    );
    return { result, slow };
  }

  /**
   * Decides a slow request with the thread's help. Its turn lasts until it is decided, or slow calls would outdate each other's counts.
   *
   * @param decide Rejects with a `SlowRule` until the thread has answered for the input that the request has by then.
   */
  inTurn<T>(request: CheckRequest, decide: () => Promise<T>): Promise<T> {
    const answers = entryOf(this.#answers, request, () => new Map<string, Refusals>());
    const untilDecided = (): Promise<T> =>
      decide().catch(async (error: unknown) => {
        if (!(error instanceof SlowRule)) throw error;
        answers.set(keyOf(error.policy, error.input), await this.#ask(error));
        return untilDecided();
      });
    return this.#turns.run([request.token ?? '', request.session], untilDecided);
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
