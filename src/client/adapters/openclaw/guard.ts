import { LRUCache } from 'lru-cache';
import { isObject } from '../../../util/json.js';
import { entryOf } from '../../../util/maps.js';
import { type Answer, Refusal, type Session, type Zonegate } from '../../index.js';
import { reasonsAsText, WHAT_A_YES_DOES } from '../../refusal.js';
import { viewOfResult } from '../results.js';
import { callOf, reconfigures } from './calls.js';
import type { Context, HostRun, Received, Resolution, ToolEvent } from './host.js';
import { reportPromptFiles, withLinkNote } from './notes.js';
import { turnOf } from './speakers.js';

export const OPENCLAW_GUARD = 'openclaw';

/** What hooks have told of one session key. */
interface Conversation {
  /** It changes when the user starts over. */
  sessionId?: string | undefined;
  workspace?: string | undefined;
  parent?: string | undefined;
  barePrompt?: string | undefined;
  received: Received[];
}

const MOST_RECEIVED = 200;

/** Turns OpenClaw's hooks into events and checks. */
export class Guard {
  readonly #conversations = new LRUCache<string, Conversation>({ max: 10_000 });
  /** Calls that may run and have no result yet, each with whatever must reach the sidecar before that. */
  readonly #running = new LRUCache<string, Promise<unknown>>({ max: 10_000 });

  constructor(private readonly connect: () => Zonegate) {}

  received(message: Received, context: Context): void {
    const conversation = this.#conversationOf(context);
    conversation.received = [...conversation.received.slice(-MOST_RECEIVED), message];
  }

  building(prompt: string, context: Context): void {
    this.#conversationOf(context).barePrompt = prompt;
  }

  spawned(childSessionKey: string, { requesterSessionKey }: Context): void {
    if (!requesterSessionKey) return;
    const parent = this.#sessionOf({ sessionKey: requesterSessionKey }).name;
    this.#conversationOf({ sessionKey: childSessionKey }).parent = parent;
  }

  async turn(run: HostRun, context: Context): Promise<void> {
    const conversation = this.#conversationOf(context);
    const session = this.#sessionOf(context);
    const { owner, others } = turnOf(run, context, conversation.received.splice(0), conversation.barePrompt);
    conversation.barePrompt = undefined;
    await Promise.all([
      session.connection.checkIn(OPENCLAW_GUARD, 'prompt'),
      conversation.workspace && reportPromptFiles(session, conversation.workspace),
      ...others.map(({ source, text }) => session.content(source, text)),
      ...owner.map((text) => session.userMessage(text)),
    ]);
  }

  async check(event: ToolEvent, context: Context): Promise<object | undefined> {
    // The tool that this wrapper calls comes by here itself.
    if (event.toolName === 'tool_call') return undefined;
    try {
      const session = this.#sessionOf(context);
      const { tool, args } = callOf(event);
      void session.connection.checkIn(OPENCLAW_GUARD, 'call');
      const answer = await session.check(tool, args, { call: event.toolCallId });
      if (reconfigures(event)) return { block: true, blockReason: 'Only the user may change how OpenClaw is set up.' };
      const key = `${session.name}\n${answer.call}`;
      if (answer.allow) return void this.#running.set(key, Promise.resolve());
      if (answer.decision !== 'ask') throw Refusal.of(tool, answer);
      const onResolution = (resolution: Resolution) => this.#resolved(session, key, answer, resolution);
      return { requireApproval: { ...promptOf(tool, answer), onResolution } };
    } catch (error) {
      return { block: true, blockReason: Refusal.unchecked(event.toolName, error).message };
    }
  }

  /** Both hooks that see results call this, since neither sees them all. The first one reports. */
  async finished({ toolCallId: call, result, error }: Omit<ToolEvent, 'params'>, context: Context): Promise<void> {
    const session = this.#sessionOf(context);
    const key = `${session.name}\n${call}`;
    const first = this.#running.get(key);
    if (!first || !call) return;
    this.#running.delete(key);
    await first;
    await session.result(call, isObject(result) && result.content ? viewOfResult(result) : (result ?? { error }));
  }

  noted(reply: string, context: Context): Promise<string | undefined> {
    return withLinkNote(this.#sessionOf(context), reply);
  }

  #resolved(session: Session, key: string, answer: Answer, resolution: Resolution): Promise<void> | undefined {
    // Nobody answered, so the user may still sign an approval.
    if (resolution === 'timeout' || resolution === 'cancelled') return undefined;
    const approved = resolution !== 'deny';
    const recorded = session.answer(answer, approved);
    if (approved) this.#running.set(key, Promise.allSettled([recorded]));
    return recorded;
  }

  #conversationOf({ sessionKey, sessionId, workspaceDir }: Context): Conversation {
    const conversation = entryOf<string, Conversation>(this.#conversations, sessionKey ?? sessionId ?? '', () => ({
      received: [],
    }));
    conversation.sessionId = sessionId ?? conversation.sessionId;
    conversation.workspace = workspaceDir ?? conversation.workspace;
    return conversation;
  }

  #sessionOf(context: Context): Session {
    const { sessionId, workspace, parent } = this.#conversationOf(context);
    return this.connect().session(sessionId ?? context.sessionKey ?? OPENCLAW_GUARD, {
      cwd: workspace ?? null,
      parent,
    });
  }
}

function promptOf(tool: string, answer: Answer): object {
  const more = ` ${WHAT_A_YES_DOES} See: zonegate explain ${answer.id}`;
  return {
    title: `Zonegate: allow ${tool}?`.slice(0, 80),
    description: reasonsAsText(answer).slice(0, 512 - more.length) + more,
    allowedDecisions: ['allow-once', 'deny'],
  };
}
