import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ZonegateError } from '../util/errors.js';
import { SECOND } from '../util/time.js';
import type { Dialect } from './dialect.js';
import type { Query } from './query.js';

export type Results<Queries extends Query[]> = {
  [N in keyof Queries]: Queries[N] extends Query<infer Row> ? Row[] : never;
};

/**
 * A database. Each call is one transaction and one round trip. No transaction stays open while
 * JavaScript runs: writers that depend on what they read claim a unique key or use `mustChange`, and retry
 * on `Conflict`.
 */
export interface Store {
  readonly dialect: Dialect;
  all<Row>(query: Query<Row>): Promise<Row[]>;
  /** Runs the queries on one snapshot. */
  read<Queries extends Query[]>(queries: [...Queries]): Promise<Results<Queries>>;
  /** Commits all of the queries, or none. */
  write<Queries extends Query[]>(queries: [...Queries]): Promise<Results<Queries>>;
  /** Resolves once all that was committed would survive a power cut. Unasked, that takes less than a second. */
  sync(): Promise<void>;
  /** Empties the journal, or also rewrites the whole file. A database server sees to that itself. */
  compact?(extent: 'journal' | 'whole'): Promise<void>;
  /** Called when another store has taken this one's place. This one then refuses all work. */
  onReplaced?: (() => void) | undefined;
  close(): Promise<void>;
}

/** Another writer came first. Nothing was written. */
export class Conflict extends Error {}

export function storeFailure(cause: unknown): ZonegateError {
  return new ZonegateError('unavailable', `The store failed: ${messageOf(cause)}`, { cause });
}

const RETRY_FOR = 5 * SECOND;

/** Runs `attempt`, which reads and then writes, until no other writer gets between the two. */
export async function retryOnConflict<T>(attempt: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + RETRY_FOR;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      if (performance.now() > deadline) throw storeFailure(new Error('too many writers are competing'));
      if (failures > 0) await sleep(Math.random() * Math.min(2 * failures, 20));
    }
  }
}
