import { isDecision } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { ReviewParts } from './parts.js';
import { readFate, withRan } from './ran.js';
import { entriesMatching, type Search, searchLog, shortestLead } from './search.js';

const CALLS_SHOWN = 10;

/** How many of the calls that any of `searches` finds ran, and how many did not. */
export async function countCalls(store: Store, searches: Search[]): Promise<{ ran: number; stopped: number }> {
  const leads = await Promise.all(searches.map((search) => shortestLead(store, search)));
  const fates = await store.all(
    query((db) => {
      const calls = searches
        .map((search, index) =>
          entriesMatching(db, { ...search, type: ['decision'] }, leads[index]).select(['entry.id', 'entry.decision']),
        )
        .reduce((all, more) => all.unionAll(more));
      return db
        .selectFrom(calls.as('calls'))
        .select(({ fn }) => ['decision', fn.count<number>('id').distinct().as('count')])
        .groupBy('decision');
    }),
  );
  const counts = { ran: 0, stopped: 0 };
  for (const { decision, count } of fates)
    for (const which of ['ran', 'stopped'] as const) if (readFate(decision)[which]) counts[which] += count;
  return counts;
}

/** Newest first. */
export async function latestThatRan({ store, audit }: ReviewParts, searches: Search[]): Promise<Decision[]> {
  const found = await Promise.all(
    searches.map((search) => searchLog(store, { ...search, ran: true }, 'desc', CALLS_SHOWN)),
  );
  const ids = [...new Set(found.flat())].sort().reverse().slice(0, CALLS_SHOWN);
  return withRan(store, (await audit.records(ids)).filter(isDecision));
}
