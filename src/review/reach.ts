import { isDecision } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { Reach } from '../schema/trace.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { ReviewParts } from './parts.js';
import { withRan } from './ran.js';
import { entriesMatching, type Search, searchLog, shortestLead } from './search.js';

const CALLS_SHOWN = 10;

/** A trace stops counting here, so that its time does not grow with the log. */
const MOST_COUNTED = 10_000;

/** How many of the calls that any of `searches` finds ran, and how many did not. */
export async function countCalls(store: Store, searches: Search[]): Promise<Omit<Reach, 'calls'>> {
  const counts = { ran: await countOf(store, searches, true), stopped: await countOf(store, searches, false) };
  const atLeast = (['ran', 'stopped'] as const).filter((which) => counts[which] === MOST_COUNTED);
  return { ...counts, atLeast: atLeast.length > 0 ? atLeast : undefined };
}

async function countOf(store: Store, searches: Search[], ran: boolean): Promise<number> {
  const narrowed = searches.map((search) => ({ ...search, ran }));
  const leads = await Promise.all(narrowed.map((search) => shortestLead(store, search)));
  const [counted] = await store.all(
    query((db) => {
      const calls = narrowed
        .map((search, index) =>
          entriesMatching(db, search, leads[index]).select('entry.id').distinct().limit(MOST_COUNTED),
        )
        .map((first) => db.selectFrom(first.as('first')).select('id'))
        .reduce((all, more) => all.union(more));
      return db.selectFrom(calls.as('calls')).select(({ fn }) => fn.countAll<number>().as('count'));
    }),
  );
  return Math.min(counted?.count ?? 0, MOST_COUNTED);
}

/** Newest first. */
export async function latestThatRan({ store, audit }: ReviewParts, searches: Search[]): Promise<Decision[]> {
  const found = await Promise.all(
    searches.map((search) => searchLog(store, { ...search, ran: true }, 'desc', CALLS_SHOWN)),
  );
  const ids = [...new Set(found.flat())].sort().reverse().slice(0, CALLS_SHOWN);
  return withRan(store, (await audit.records(ids)).filter(isDecision));
}
