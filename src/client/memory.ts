import type { Impact, Promotion, Recalled } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import type { Connection } from './connection.js';

export type { Impact, Promotion, Recalled, RecordInfo };

/** With a host token, the role to act in. The default is the session's. */
interface As {
  role?: string | undefined;
}

export interface NoteOptions extends As {
  /** Anything but a `fact` waits as a candidate. */
  type?: RecordInfo['type'] | undefined;
  /** What it is about. Records that differ under one key are a conflict. */
  key?: string | undefined;
  scope?: string | undefined;
  confidence?: number | undefined;
  /** Records that it was made from, besides those that this session recalled. */
  parents?: string[] | undefined;
  /** An earlier version of it. */
  replaces?: string | undefined;
  expiresAt?: string | undefined;
}

export interface RecallOptions extends As {
  scope?: string | undefined;
  /** The default is 15. */
  limit?: number | undefined;
}

interface Owner {
  connection: Connection;
  options: As;
  request<Result>(path: string, body: object): Promise<Result>;
}

/**
 * Memory, as one session may use it. Each method throws `RequestError` if it is refused.
 *
 * @example
 * await session.memory.remember('The Berlin office closes at 17:00', { key: 'berlin.hours' });
 * const { context } = await session.memory.recall('When does Berlin close?', { role: 'assistant' });
 */
export class SessionMemory {
  constructor(private readonly session: Owner) {}

  /** Writes a note to D2. Zonegate works out its source from what this session has read. */
  remember(text: string, options: NoteOptions = {}): Promise<RecordInfo> {
    return this.#post('', { ...options, text });
  }

  /** Searches the zones that the role may read. Put `context` into the prompt. */
  recall(query: string, options: RecallOptions = {}): Promise<Recalled> {
    return this.#post('/recall', { ...options, query });
  }

  /** The same selection, from the ids and scores that your own index found. */
  select(
    candidates: { id: string; score: number }[],
    options: RecallOptions & { query?: string | undefined } = {},
  ): Promise<Recalled> {
    return this.#post('/select', { ...options, candidates: candidates.map(({ id, score }) => ({ id, score })) });
  }

  /** Asks the policy to let a record into D1. A refusal is an answer, with `promoted: false`. */
  promote(id: string, options: As = {}): Promise<Promotion> {
    return this.#post(`/${encodeURIComponent(id)}/promote`, options);
  }

  /** Revokes a record and all that derive from it. It needs a host token. */
  revoke(id: string): Promise<Impact> {
    return this.session.connection.request('DELETE', `/v1/memory/${encodeURIComponent(id)}`);
  }

  #post<Body extends As, Result>(path: string, body: Body): Promise<Result> {
    return this.session.request(`/v1/memory${path}`, { ...body, role: body.role ?? this.session.options.role });
  }
}
