import { type Answer, type Permit, Refusal, type Session } from '../index.js';
import { privateCopy } from '../values.js';

export interface ToolCall<Args extends object = object> {
  session: Session;
  tool: string;
  call: string;
  args: Args;
}

/** What the framework knows of a call when it is about to run it. */
export interface Standing {
  /** The user said yes. */
  approved: boolean;
  /** It has had its permit, and goes on after a pause of its own. */
  begun?: boolean;
  signal?: AbortSignal | undefined;
}

const ALLOW_LASTS = 2000;
// A denied call skips the tool's own prompt, so a second check must not let it through.
const DENY_LASTS = 3_600_000;

const promptsByItself = ({ options }: Session): boolean => options.ask !== undefined || Boolean(options.wait);
const keyOf = ({ session, tool, call, args }: ToolCall): string => JSON.stringify([session.name, tool, call, args]);

/**
 * The gate for a framework that first asks whether a call needs approval, and runs it later: perhaps after a pause,
 * and in another process.
 */
export class TwoStep {
  /** The first step's answers, so that a call which runs at once is checked once. */
  readonly #kept = new Map<string, { answer: Answer; expiry: NodeJS.Timeout }>();

  constructor(private readonly guard: string) {}

  /** Whether the framework should prompt. A call that cannot run never prompts: the second step refuses it. */
  async needsApproval(toolCall: ToolCall, byItsOwnRule: boolean): Promise<boolean> {
    const { session, tool, call, args } = toolCall;
    if (promptsByItself(session)) return byItsOwnRule;
    try {
      this.#take(toolCall);
      const answer = await session.check(tool, privateCopy(args), { call });
      if (answer.allow && byItsOwnRule) return true;
      if (!answer.allow && answer.decision === 'ask') return await session.prompting(answer).then(() => true);
      this.#keep(toolCall, answer);
      return false;
    } catch {
      return byItsOwnRule;
    }
  }

  /** Throws `Refusal` unless the call may run. */
  async permit<Args extends object>(
    toolCall: ToolCall<Args>,
    { approved, begun = false, signal }: Standing,
  ): Promise<Permit<Args>> {
    const { session, tool, call } = toolCall;
    void session.connection.checkIn(this.guard, 'call');
    if (promptsByItself(session)) return session.authorize(tool, toolCall.args, { call, signal });
    try {
      const args = privateCopy(toolCall.args);
      const answer = this.#take({ ...toolCall, args }) ?? (await session.check(tool, args, { call }));
      if (answer.allow) return { call, args };
      // A call that has begun has no open prompt: its yes went on record then.
      if (answer.decision === 'ask' && approved && ((await session.answerCall(call, true, answer)) || begun))
        return { call, args };
      throw Refusal.of(tool, answer);
    } catch (error) {
      throw Refusal.unchecked(tool, error);
    }
  }

  #keep(toolCall: ToolCall, answer: Answer): void {
    const key = keyOf(toolCall);
    const expiry = setTimeout(() => this.#kept.delete(key), answer.allow ? ALLOW_LASTS : DENY_LASTS).unref();
    this.#kept.set(key, { answer, expiry });
  }

  #take(toolCall: ToolCall): Answer | undefined {
    const key = keyOf(toolCall);
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    clearTimeout(kept?.expiry);
    return kept?.answer;
  }
}
