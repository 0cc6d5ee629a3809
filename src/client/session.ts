import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../schema/check.js';
import type { Event } from '../schema/event.js';
import type { HostFacts, SessionLimits, SessionTerms } from '../schema/session.js';
import type { Connection } from './connection.js';
import { SessionMemory } from './memory.js';
import { Refusal, reasonsAsText } from './refusal.js';
import { traceHeader } from './trace.js';
import { RequestError } from './transport.js';
import { type ContentFacts, contentEvents, privateCopy, resultEvents, userEvents } from './values.js';

/** What a host puts before the user when only their consent is missing. */
export interface Question {
  tool: string;
  args: object;
  /** The reasons, as sentences. */
  text: string;
  answer: Answer;
}

export interface SessionOptions {
  /** The folder from which the tools resolve relative paths. The default is this process's; `null` refuses them. */
  cwd?: string | null | undefined;
  role?: string | undefined;
  /** The session that started this one. */
  parent?: string | undefined;
  /** Whom it serves, such as a customer. No other subject's sessions see its memory or origins. */
  subject?: string | undefined;
  /** The most that it and its children may do. */
  limits?: SessionLimits | undefined;
  /** What the host knows about its user, for the policy's rules. */
  facts?: HostFacts | undefined;
  /** The host's own prompt. It is called for `ask`, and never for `deny`. Give nothing if nobody could be asked. */
  ask?: ((question: Question) => Promise<boolean | undefined> | boolean | undefined) | undefined;
  /** How long a call may wait for a signed approval, in milliseconds. The default is not to wait. */
  wait?: number | undefined;
  /** Called when a call starts to wait, so that the host can tell the user. */
  onWait?: ((question: Question) => void) | undefined;
}

export interface CallOptions extends SessionOptions {
  /** The host's id for this tool call. */
  call?: string | undefined;
  /** The host will run a command in the sandbox if the answer says `confined`. */
  confine?: boolean | undefined;
  /** The W3C trace to record the check under. The default is OpenTelemetry's active span, or else `$TRACEPARENT`. */
  traceparent?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Permission to run one call. Run it with these `args`, and report its result under this `call`. */
export interface Permit<Args> {
  call: string;
  args: Args;
}

const POLL_SECONDS = 20;
const RETRY_MILLISECONDS = 250;

const termsOf = ({ parent, subject, limits }: SessionOptions): SessionTerms => ({ parent, subject, limits });

/** One conversation between a user and an agent. */
export class Session {
  readonly memory = new SessionMemory(this);
  #isOpen = false;

  constructor(
    readonly connection: Connection,
    readonly name: string,
    readonly options: SessionOptions,
    private readonly above?: Session,
  ) {}

  /** A sub-agent's session. It inherits these options and what this one was told, and can never do more than this one. */
  child(name: string, options: Omit<SessionOptions, 'parent' | 'subject'> = {}): Session {
    return new Session(
      this.connection,
      name,
      { ...this.options, limits: undefined, ...options, parent: this.name },
      this,
    );
  }

  /** A request that is decided by the session's terms. Those of its parents go first, since they bound it. */
  async request<Result>(path: string, body: object, options: CallOptions = {}): Promise<Result> {
    const trace = traceHeader(options.traceparent);
    if (this.above) await this.above.#open();
    return this.connection.request(
      'POST',
      path,
      {
        ...body,
        session: this.name,
        ...termsOf({ ...this.options, ...options }),
      },
      trace,
    );
  }

  /**
   * Reports what the owner provably wrote. Like every report, it gives false if the sidecar is away: the event is
   * then kept, and no call is allowed until it has arrived.
   */
  userMessage(text: string): Promise<boolean> {
    return this.#report(userEvents(text));
  }

  /** Reports anything else that reaches the model: a stranger's message, a schedule's prompt, a retrieved page. */
  content(source: string, text: string, facts?: ContentFacts): Promise<boolean> {
    return this.#report(contentEvents(source, text, facts));
  }

  /** Reports the tools that a planner chose from the user's words alone. They then count as requested, and no others. */
  plan(tools: string[]): Promise<boolean> {
    return this.#report([{ type: 'plan', tools }]);
  }

  /** Reports what a call returned or threw. */
  result(call: string, result: unknown): Promise<boolean> {
    return this.#report(resultEvents(call, result)).catch((error: unknown) => {
      // The tool has run, and a session that was erased meanwhile takes no further call.
      if (error instanceof RequestError && error.code === 'session_refused') return false;
      throw error;
    });
  }

  /** The bare decision. Throws `RequestError` if there is none. */
  async check(tool: string, args: object, options: CallOptions = {}): Promise<Answer> {
    const { cwd = process.cwd(), role, facts } = { ...this.options, ...options };
    const body = { tool, args, call: options.call, cwd, role, facts, confine: options.confine };
    const answer = await this.request<Answer | undefined>('/v1/check', body, options);
    if (typeof answer?.allow === 'boolean' && Array.isArray(answer.reasons)) return answer;
    throw new RequestError('unreachable', 'What answers at the address of Zonegate gave no decision');
  }

  /** Records what the user answered to the host's own prompt. A yes names the call's targets for the rest of the session. */
  async answer({ id }: Pick<Answer, 'id'>, approved: boolean): Promise<void> {
    await this.connection.request('POST', `/v1/decisions/${encodeURIComponent(id)}/answer`, { approved });
  }

  /** Notes that the host's prompt is open, for a host that will know only the call's id when it is answered. */
  async prompting({ id }: Answer, asker?: string): Promise<void> {
    await this.connection.request('POST', '/v1/asks', { decision: id, asker });
  }

  /**
   * Records the answer to such a prompt, and gives false if none was open.
   *
   * @param recheck A later check of the call. The answer counts only if it was given for the very same call.
   */
  async answerCall(call: string, approved: boolean, recheck?: Answer): Promise<boolean> {
    const body = { session: this.name, call, approved, recheck: recheck?.id };
    return (await this.connection.request<{ answered: number }>('POST', '/v1/asks/answers', body)).answered > 0;
  }

  /** Checks a call, and asks or waits where the options say so. Throws `Refusal` unless it may run. */
  async authorize<Args extends object>(tool: string, given: Args, options: CallOptions = {}): Promise<Permit<Args>> {
    try {
      const args = privateCopy(given);
      const answer = await this.check(tool, args, options);
      if (answer.decision === 'ask' && !answer.allow) {
        await this.#consent({ tool, args: privateCopy(args), text: reasonsAsText(answer), answer }, args, options);
      } else if (!answer.allow) throw Refusal.of(tool, answer);
      options.signal?.throwIfAborted();
      return { call: answer.call, args };
    } catch (error) {
      throw Refusal.unchecked(tool, error);
    }
  }

  /** Checks a call, runs it with exactly the arguments that were checked, and reports its result or its error. */
  async run<Args extends object, Result>(
    tool: string,
    given: Args,
    execute: (args: Args) => Result,
    options: CallOptions = {},
  ): Promise<Awaited<Result>> {
    const { call, args } = await this.authorize(tool, given, options);
    return this.watch(call, () => execute(args));
  }

  /** Runs a call that was allowed, and reports how it ended. */
  async watch<Result>(call: string, execute: () => Result): Promise<Awaited<Result>> {
    let result: Awaited<Result>;
    try {
      result = await execute();
    } catch (error) {
      await this.result(call, error instanceof Error ? error : { error });
      throw error;
    }
    await this.result(call, result);
    return result;
  }

  /** The same function, behind the gate. Its first parameter is the tool's arguments. */
  guard<Args extends object, Rest extends unknown[], Result>(
    tool: string,
    execute: (args: Args, ...rest: Rest) => Result,
    options: SessionOptions = {},
  ): (args: Args, ...rest: Rest) => Promise<Awaited<Result>> {
    return (given, ...rest) => this.run(tool, given ?? ({} as Args), (args) => execute(args, ...rest), options);
  }

  async #open(): Promise<void> {
    if (this.#isOpen) return;
    const { role = 'executor', facts } = this.options;
    await this.request('/v1/sessions', { role, facts });
    this.#isOpen = true;
  }

  #report(events: Event[]): Promise<boolean> {
    const { parent, subject, role } = this.options;
    return this.connection.outbox.post(
      this.name,
      events.map((event) => ({ ...event, parent, subject, role })),
    );
  }

  async #consent(question: Question, args: object, options: CallOptions): Promise<void> {
    const { tool, answer } = question;
    const { ask, wait = 0, onWait } = { ...this.options, ...options };
    const reply = await ask?.(question);
    if (reply !== undefined) {
      await this.answer(answer, reply === true);
      if (reply === true) return;
      throw Refusal.declined(tool, answer);
    }
    if (wait > 0) onWait?.(question);
    const status = await this.#approvalOf(answer, Date.now() + wait, options.signal);
    if (status === 'rejected') throw Refusal.declined(tool, answer);
    const last = status === 'approved' ? await this.check(tool, args, { ...options, call: answer.call }) : answer;
    if (!last.allow) throw Refusal.of(tool, last);
  }

  /** Long-polls, since checking again and again would fill the audit log. */
  async #approvalOf({ id }: Answer, deadline: number, signal?: AbortSignal): Promise<string> {
    let status = 'pending';
    while (status === 'pending' && Date.now() < deadline) {
      signal?.throwIfAborted();
      const seconds = Math.min(Math.ceil((deadline - Date.now()) / 1000), signal ? 1 : POLL_SECONDS);
      const path = `/v1/approvals/${encodeURIComponent(id)}?wait=${seconds}`;
      try {
        ({ status } = await this.connection.send<{ status: string }>('GET', path, undefined, seconds * 1000));
      } catch (error) {
        // The question is in the store, so it outlasts a restart of the sidecar.
        if (!(error instanceof RequestError && error.code === 'unreachable')) throw error;
        await sleep(RETRY_MILLISECONDS);
        if (Date.now() >= deadline) throw error;
      }
    }
    signal?.throwIfAborted();
    return status;
  }
}
