import type { Event } from '../schema/event.js';
import { RequestError } from './transport.js';

interface Letter {
  event: Event;
  /** Why the sidecar will never take it. */
  rejection?: RequestError;
}

interface Queue {
  letters: Letter[];
  sending?: Promise<void> | undefined;
}

const MOST_WAITING = 10_000;
const NEVER_ACCEPTED = new Set(['invalid_request', 'invalid_json', 'too_large', 'forbidden', 'session_refused']);

/** Delivers each session's events in order, and keeps those that could not be delivered yet. */
export class Outbox {
  readonly #queues = new Map<string | undefined, Queue>();
  #waiting = 0;

  constructor(private readonly deliver: (event: Event) => Promise<unknown>) {}

  /**
   * Gives true once the sidecar has the events, and false if they must wait for it to come back.
   * It rejects only what can never be delivered.
   */
  async post(session: string, events: Event[]): Promise<boolean> {
    if (this.#waiting >= MOST_WAITING) await this.flush();
    const queue = this.#queues.get(session) ?? { letters: [] };
    const letters: Letter[] = events.map((event) => ({ event: { ...event, session } }));
    this.#queues.set(session, queue);
    queue.letters.push(...letters);
    this.#waiting += letters.length;
    const delivered = await this.#drain(session, queue).then(
      () => true,
      () => false,
    );
    const rejection = letters.find((letter) => letter.rejection)?.rejection;
    if (rejection) throw rejection;
    return delivered;
  }

  /** Resolves once nothing that was posted so far is left. What one session saw bears on the checks of all. */
  async flush(): Promise<void> {
    if (this.#waiting > 0) await Promise.all([...this.#queues].map(([session, queue]) => this.#drain(session, queue)));
  }

  async #drain(session: string | undefined, queue: Queue): Promise<void> {
    const last = queue.letters.at(-1);
    while (last && queue.letters.includes(last)) {
      queue.sending ??= this.#sendFirst(session, queue).finally(() => {
        queue.sending = undefined;
      });
      await queue.sending;
    }
  }

  async #sendFirst(session: string | undefined, { letters }: Queue): Promise<void> {
    const letter = letters[0] as Letter;
    try {
      await this.deliver(letter.event);
    } catch (error) {
      if (!(error instanceof RequestError && NEVER_ACCEPTED.has(error.code))) throw error;
      letter.rejection = error;
    }
    letters.shift();
    this.#waiting--;
    if (letters.length === 0) this.#queues.delete(session);
  }
}
