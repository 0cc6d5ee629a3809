import { DIALECTS, type Dialect } from './dialect.js';
import { compile, type Query } from './query.js';
import type { Results, Store } from './store.js';

/** A query as plain data, which can pass between threads. */
export type SentQuery = ReturnType<typeof compile> & Pick<Query, 'mustChange'>;

export type RunQueries = (how: 'read' | 'write', queries: SentQuery[]) => Promise<unknown[][]>;

/** Runs on `store` what a `remoteStore` sends. */
export function queryRunner(store: Store): RunQueries {
  return (how, queries) => store[how](queries.map((sent): Query => ({ ...sent, planFor: () => sent, params: {} })));
}

/** Another thread's store. One connection then does all writing, and no thread waits for a lock. */
export function remoteStore(name: Dialect['name'], run: RunQueries): Store {
  const dialect = DIALECTS[name];
  const send = <Queries extends Query[]>(how: 'read' | 'write', queries: [...Queries]) =>
    run(
      how,
      queries.map((query) => ({ ...compile(query, dialect), ...(query.mustChange && { mustChange: true }) })),
    ) as Promise<Results<Queries>>;
  const notOurs = (): Promise<void> =>
    Promise.reject(new Error('Only the thread that opened a store may sync or close it'));
  return {
    dialect,
    all: async <Row>(query: Query<Row>) => (await send('read', [query]))[0] as Row[],
    read: (queries) => send('read', queries),
    write: (queries) => send('write', queries),
    sync: notOurs,
    close: notOurs,
  };
}
