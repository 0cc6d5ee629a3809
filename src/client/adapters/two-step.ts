import { type Answer, type Permit, Refusal, type Session } from '../index.js';
import { privateCopy } from '../values.js';

export interface ToolCall<Args extends object = object> {
  session: Session;
  call: string;
  args: Args;
}

const FRESH_FOR = 2000;

const promptsByItself = ({ options }: Session): boolean => options.ask !== undefined || Boolean(options.wait);
const keyOf = ({ session, call, args }: ToolCall): string => JSON.stringify([session.name, call, args]);

/**
 * The gate for one tool of a framework that first asks whether a call needs approval, and runs it later: perhaps
 * after a pause, and in another process.
 */
export class TwoStep {
  /** The first step's answers, so that a call which runs at once is checked once. */
  readonly #fresh = new Map<string, Answer>();

  constructor(
    private readonly guard: string,
    private readonly tool: string,
  ) {}

  /** Whether the framework should prompt. A call that cannot run never prompts: the second step refuses it. */
  async needsApproval(toolCall: ToolCall, byItsOwnRule: boolean): Promise<boolean> {
    const { session, call, args } = toolCall;
    if (promptsByItself(session)) return byItsOwnRule;
    try {
      const answer = await session.check(this.tool, privateCopy(args), { call });
      if (answer.allow && byItsOwnRule) return true;
      if (!answer.allow && answer.decision === 'ask') return await session.prompting(answer).then(() => true);
      const key = keyOf(toolCall);
      this.#fresh.set(key, answer);
      setTimeout(() => this.#fresh.delete(key), FRESH_FOR).unref();
      return false;
    } catch {
      return byItsOwnRule;
    }
  }

  /** Throws `Refusal` unless the call may run. `approved` is the framework's word that the user said yes. */
  async permit<Args extends object>(
    toolCall: ToolCall<Args>,
    approved: boolean,
    signal?: AbortSignal,
  ): Promise<Permit<Args>> {
    const { session, call } = toolCall;
    void session.connection.checkIn(this.guard, 'call');
    if (promptsByItself(session)) return session.authorize(this.tool, toolCall.args, { call, signal });
    try {
      const args = privateCopy(toolCall.args);
      const key = keyOf({ session, call, args });
      const fresh = this.#fresh.get(key);
      this.#fresh.delete(key);
      const answer = fresh ?? (await session.check(this.tool, args, { call }));
      if (answer.allow) return { call, args };
      if (answer.decision === 'ask' && approved && (await session.answerCall(call, true, answer)))
        return { call, args };
      throw Refusal.of(this.tool, answer);
    } catch (error) {
      throw Refusal.unchecked(this.tool, error);
    }
  }
}
