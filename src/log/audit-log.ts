import { type AuditRecord, isDecision } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { Query } from '../store/query.js';
import { retryOnConflict, type Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { newId } from '../util/ids.js';
import type { Clock } from '../util/time.js';
import { EMPTY_CHAIN, type Entry, extendChain, type Head, headOf } from './chain.js';
import { auditRowsOf, toRecord } from './read.js';

/** A change to the store, and what the log says of it. */
export interface Change extends Omit<Entry, 'id'> {
  writes: Query[];
  /** It changes nobody's authority, so its answer need not wait for the disk. */
  routine?: true;
}

/** The place in its chain that a change will take, and its time. */
export interface ChainPlace {
  seq: number;
  now: number;
}

type Prepared = Change | Change[] | undefined;
type Prepare = (place: ChainPlace) => Prepared | Promise<Prepared>;

/** The writes to make when an agent's chain shows a later time than the clock does. */
export type OnClockSetBack = (chain: { agent: string; latest: number; seq: number }) => Query[];

/** The audit log. A change and its record are committed together, or not at all. */
export class AuditLog {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly onClockSetBack: OnClockSetBack,
  ) {}

  /**
   * Commits the changes that `prepare` returns, if any. What `prepare` reads about the agent still holds
   * at the commit: if another writer came between, it runs again.
   */
  record(agent: string, prepare: Prepare): Promise<void> {
    return this.recordTogether((include) => include(agent, prepare));
  }

  /** The same, for changes to several chains in one commit. `gather` includes each chain once. */
  async recordTogether(
    gather: (include: (agent: string, prepare: Prepare) => Promise<void>) => Promise<void>,
  ): Promise<void> {
    const committed = await retryOnConflict(async () => {
      const all: Change[] = [];
      const appends: Query[][] = [];
      await gather(async (agent, prepare) => {
        const [head = EMPTY_CHAIN] = await this.store.all(headOf({ agent }));
        const now = this.clock();
        const changes = [(await prepare({ seq: head.seq + 1, now })) ?? []].flat();
        const entries = changes.map((change) => ({ ...change, id: newId(now) }));
        if (changes.length > 0) appends.push(this.append(agent, head, now, entries));
        for (const change of changes) all.push(change);
      });
      if (all.length > 0) await this.store.write([...appends.flat(), ...all.flatMap(({ writes }) => writes)]);
      return all;
    });
    if (committed.some(({ routine }) => !routine)) await this.store.sync();
  }

  async decision(id: string, agents: Agents): Promise<Decision> {
    const [record] = id.includes('\0') ? [] : await this.records([id]);
    if (record && isDecision(record) && agents.has(record.agent)) return record;
    throw new ZonegateError('not_found', `There is no decision ${id}`);
  }

  async records(ids: string[]): Promise<AuditRecord[]> {
    return (await auditRowsOf(this.store, ids)).flatMap((row) => toRecord(row) ?? []);
  }

  /** The writes that add `entries` to a chain. They are a `Conflict` if it has moved on from `head`. */
  append(agent: string, head: Head, now: number, entries: Entry[]): Query[] {
    const mends = now < head.at ? this.onClockSetBack({ agent, latest: head.at, seq: head.seq + 1 }) : [];
    return [...extendChain(agent, head, now, entries), ...mends];
  }
}
