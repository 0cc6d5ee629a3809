import { ZonegateError } from './errors.js';
import { entryOf } from './maps.js';

/** A token and a session. */
export type Owner = readonly [string, string];

/** Gives false if the job no longer waits. */
type Start = () => boolean;

/** Runs a few jobs at a time. Tokens take turns, and so do the sessions of each. */
export class FairQueue {
  // A map keeps its order, so whoever has had a turn goes to its end.
  readonly #waiting = new Map<string, Map<string, Start[]>>();
  #free: number;

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  /** @param patience After so many milliseconds without a turn, the job is refused. */
  async run<Result>(owner: Owner, job: () => Promise<Result>, patience?: number): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await this.#turnOf(owner, patience);
    try {
      return await job();
    } finally {
      this.#startNext();
    }
  }

  #turnOf([token, session]: Owner, patience?: number): Promise<void> {
    const sessions = entryOf(this.#waiting, token, () => new Map<string, Start[]>());
    return new Promise((resolve, reject) => {
      let isWanted = true;
      const giveUp = (): void => {
        isWanted = false;
        reject(new ZonegateError('busy', 'Other large requests are still being read. Send this one again shortly'));
      };
      const timer = patience === undefined ? undefined : setTimeout(giveUp, patience);
      entryOf(sessions, session, (): Start[] => []).push(() => {
        clearTimeout(timer);
        resolve();
        return isWanted;
      });
    });
  }

  #startNext(): void {
    for (const [token, sessions] of this.#waiting) {
      const [session, starts] = sessions.entries().next().value as [string, Start[]];
      const hasStarted = starts.shift()?.();
      sessions.delete(session);
      if (starts.length > 0) sessions.set(session, starts);
      this.#waiting.delete(token);
      if (sessions.size > 0) this.#waiting.set(token, sessions);
      if (hasStarted) return;
    }
    this.#free++;
  }
}
