import { createRequire } from 'node:module';
import { createContext, Script } from 'node:vm';
import { messageOf } from '../errors.js';
import { isObject } from '../json.js';
import type { PolicyInput } from './input.js';
import { policyError, type Verdict, verdictSchema } from './verdict.js';

// The package's ES module entry leaves this function out.
const { loadPolicySync }: typeof import('@open-policy-agent/opa-wasm') = createRequire(import.meta.url)(
  '@open-policy-agent/opa-wasm',
);

export type Evaluate = (input: PolicyInput) => Verdict;

const TIME_LIMIT_MS = 1000;
const PAGE_BYTES = 65_536;
const MEMORY = { initial: 16, maximum: (256 * 1024 * 1024) / PAGE_BYTES };
const KEPT_MEMORY_BYTES = 32 * 1024 * 1024;

const callWork = new Script('work()');

/** OPA's Wasm engine, holding one policy. It never throws: a failure is the verdict `policy_error`. */
export class Engine {
  #instance: ReturnType<typeof loadPolicySync> | undefined;
  readonly #sandbox: { work?: () => unknown } | undefined;

  /** @param mayRunAway The policy has rules besides the base, whose work the limits on a call already bound. */
  constructor(
    private readonly module: WebAssembly.Module,
    private readonly data: object,
    mayRunAway: boolean,
  ) {
    this.#sandbox = mayRunAway ? createContext({}) : undefined;
  }

  /** The value of a rule that was built as an entrypoint. Throws whatever the engine throws. */
  query(entrypoint: string, input: object): unknown {
    const instance = this.#instance ?? this.#instantiate();
    // An instance that was cut short is in no known state, so it is kept only after a clean run.
    this.#instance = undefined;
    const [first] = instance.evaluate(input, entrypoint);
    if (instance.mem.buffer.byteLength <= KEPT_MEMORY_BYTES) this.#instance = instance;
    return first?.result;
  }

  /**
   * Runs `work`, which must be pure, under the time limit. Setting a limit costs more than an evaluation,
   * so one serves the whole batch. Only if it is reached does `work` run again, with one for each call.
   */
  batch<T>(work: (evaluate: Evaluate) => T): T {
    const evaluate: Evaluate = (input) => this.#decide(input);
    if (!this.#sandbox) return work(evaluate);
    const late = (): Verdict => policyError(`it ran for more than ${TIME_LIMIT_MS} ms`);
    return this.#inTime(
      () => work(evaluate),
      () => work((input) => this.#inTime(() => evaluate(input), late)),
    );
  }

  #decide(input: PolicyInput): Verdict {
    try {
      const verdict = verdictSchema.safeParse(this.query('zonegate/decision', input));
      return verdict.success ? verdict.data : policyError('it gave no decision');
    } catch (thrown) {
      return policyError(isObject(thrown) ? String(thrown.message) : messageOf(thrown));
    }
  }

  #inTime<T>(work: () => T, otherwise: () => T): T {
    try {
      return callWork.runInContext(Object.assign(this.#sandbox ?? {}, { work }), { timeout: TIME_LIMIT_MS });
    } catch (error) {
      if (isObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return otherwise();
      throw error;
    }
  }

  #instantiate(): ReturnType<typeof loadPolicySync> {
    const instance = loadPolicySync(this.module, MEMORY);
    instance.setData(this.data);
    return instance;
  }
}
