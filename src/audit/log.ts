import { newId } from '../ids.js';
import type { Query } from '../store/query.js';
import { retryOnConflict, type Store } from '../store/store.js';
import type { Clock } from '../time.js';
import { EMPTY_CHAIN, type Entry, extendChain, type Head, headOf } from './chain.js';

/** A change to the store, and what the log says of it. */
export interface Change extends Omit<Entry, 'id'> {
  writes: Query[];
}

/** The writes to make when an agent's chain shows a later time than the clock does. */
export type OnClockSetBack = (chain: { agent: string; latest: number; seq: number }) => Query;

/** Writes the audit log. A change and its record are committed together, or not at all. */
export class AuditLog {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly onClockSetBack: OnClockSetBack,
  ) {}

  /**
   * Commits the change that `prepare` returns, if any. What `prepare` reads about the agent still holds
   * at the commit: if another writer came between, it runs again.
   */
  record(
    agent: string,
    prepare: (next: { seq: number; now: number }) => Promise<Change | undefined> | Change,
  ): Promise<void> {
    return retryOnConflict(async () => {
      const [head = EMPTY_CHAIN] = await this.store.all(headOf({ agent }));
      const now = this.clock();
      const change = await prepare({ seq: head.seq + 1, now });
      if (change) await this.commit(agent, head, now, [{ ...change, id: newId(now) }], change.writes);
    });
  }

  /** Throws `Conflict` if the chain has moved on from `head`. */
  async commit(agent: string, head: Head, now: number, entries: Entry[], writes: Query[]): Promise<void> {
    const mends = now < head.at ? [this.onClockSetBack({ agent, latest: head.at, seq: head.seq + 1 })] : [];
    await this.store.write([...extendChain(agent, head, now, entries), ...mends, ...writes]);
  }
}
