import { sql } from 'kysely';
import { z } from 'zod';
import { entryOf } from '../maps.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { FOREVER, HOUR, toIso } from '../time.js';
import { type Filter, facetFor, rangeOf } from './filter.js';
import { hourOf } from './postings.js';
import { listsMatching, shapesMatching } from './search.js';

const outcomes = { allow: z.int(), ask: z.int(), deny: z.int() };

export const summarySchema = z.object({
  ...outcomes,
  reasons: z.array(z.object({ code: z.string(), count: z.int() })).describe('Most frequent first'),
  tools: z.array(z.object({ tool: z.string(), ...outcomes })).describe('Most refused first'),
  hours: z.array(z.object({ at: z.iso.datetime(), ...outcomes })).describe('The hours that have decisions, in order'),
});
export type Summary = z.infer<typeof summarySchema>;

interface Count {
  hour: number;
  shape: number;
  count: number;
}

/** How many filed records match. Whole hours are counted already, so only the two ends of a period are read. */
export async function countsOf(store: Store, filter: Filter): Promise<Count[]> {
  const { since = 0, until = FOREVER, session, value } = filter;
  const [first, end] = [Math.ceil(since / HOUR), hourOf(until)];
  if (session !== undefined || value !== undefined || first >= end) return store.all(countPostings(filter));
  const counts = await store.read([
    countPostings({ ...filter, since, until: first * HOUR }),
    countPostings({ ...filter, since: filter.until === undefined ? 0 : end * HOUR, until: filter.until ?? 0 }),
    query((db) =>
      db
        .selectFrom('hourly_counts')
        .selectAll()
        .where('hour', '>=', first)
        .where('hour', '<', end)
        .where(({ exists }) =>
          exists(shapesMatching(db, filter).select('shape').where('shape', '=', sql<number>`hourly_counts.shape`)),
        ),
    ),
  ]);
  return counts.flat();
}

function countPostings(filter: Filter) {
  const { above, below } = rangeOf(filter);
  return query((db, dialect) =>
    listsMatching(db, dialect, [facetFor(filter)], filter)
      .crossJoin('postings')
      .whereRef('postings.facet', '=', 'lists.facet')
      .whereRef('postings.shape', '=', 'lists.shape')
      .where('id', '>', above)
      .where('id', '<', below)
      .select(({ fn }) => ['hour', fn.countAll<number>().as('count')])
      .groupBy(['lists.facet', 'lists.shape', 'hour']),
  );
}

export async function summarize(store: Store, filter: Filter): Promise<Summary> {
  const counts = await countsOf(store, { ...filter, type: ['decision'] });
  const wanted = [...new Set(counts.map(({ shape }) => shape))];
  const rows = await store.all(
    query((db, { each }) =>
      db
        .selectFrom(each(wanted, 'integer').as('wanted'))
        .innerJoin('shapes', 'shape', 'wanted.value')
        .selectAll('shapes'),
    ),
  );
  const shapes = new Map<number, typeof rows>();
  for (const row of rows) entryOf(shapes, row.shape, (): typeof rows => []).push(row);

  const none = () => ({ allow: 0, ask: 0, deny: 0 });
  const total = none();
  const reasons = new Map<string, number>();
  const tools = new Map<string, typeof total>();
  const hours = new Map<number, typeof total>();
  for (const { hour, shape, count } of counts) {
    const parts = shapes.get(shape) ?? [];
    for (const { reason } of parts) if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + count);
    const [{ tool, decision } = { tool: '', decision: 'deny' }] = parts;
    for (const sum of [total, entryOf(tools, tool, none), entryOf(hours, hour, none)]) {
      sum[decision as keyof typeof total] += count;
    }
  }
  return {
    ...total,
    reasons: Array.from(reasons, ([code, count]) => ({ code, count })).sort((a, b) => b.count - a.count),
    tools: Array.from(tools, ([tool, sum]) => ({ tool, ...sum })).sort(
      (a, b) => b.ask + b.deny - a.ask - a.deny || b.allow - a.allow,
    ),
    hours: [...hours].sort(([a], [b]) => a - b).map(([hour, sum]) => ({ at: toIso(hour * HOUR), ...sum })),
  };
}
