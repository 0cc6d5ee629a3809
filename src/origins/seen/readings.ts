import { type RawBuilder, sql } from 'kysely';
import { query, statement } from '../../store/query.js';
import { retryOnConflict, type Store } from '../../store/store.js';
import { dropFromTree } from './tree.js';

// An entry of the tree names its event by a small number, which takes two bytes where the event's id would take sixteen.

const addReading = statement((db, p: { agent: string; source: number; event: string }) =>
  db
    .insertInto('readings')
    .values({
      agent: p.agent,
      number: sql`coalesce((select max(number) from readings where agent = ${p.agent}), 0) + 1`,
      source: p.source,
      event: p.event,
      recent: sql.lit(1),
    })
    .returning([
      'number as reading',
      sql<number | null>`(
        select min(number) from readings as earlier where earlier.agent = ${p.agent} and earlier.source = ${p.source})`.as(
        'first',
      ),
    ]),
);

/** Gives an event its number, and that of its source. */
export async function numberReading(
  store: Store,
  event: { agent: string; source: number; event: string },
): Promise<{ reading: number; source: number }> {
  const [[row]] = await retryOnConflict(() => store.write([addReading(event)]));
  const { reading, first } = row as { reading: number; first: number | null };
  return { reading, source: first ?? reading };
}

export const readingsAmong = statement((db, p: { agent: string; numbers: number[] }, { each }) =>
  db
    .selectFrom(each(p.numbers, 'integer').as('wanted'))
    .crossJoin('readings')
    .crossJoin('events')
    .select(['number', 'readings.source as sourceId', 'events.id', 'session', 'at', 'events.source'])
    .where('readings.agent', '=', p.agent)
    .whereRef('number', '=', 'wanted.value')
    .whereRef('events.id', '=', 'readings.event'),
);

/** Takes out of an agent's tree what the `events` were the first to show. */
export async function dropReadings(store: Store, agent: string, events: RawBuilder<unknown>): Promise<void> {
  const rows = await store.all(
    query((db) =>
      db.selectFrom('readings').select('number').where('agent', '=', agent).where(sql<boolean>`event in ${events}`),
    ),
  );
  const numbers = new Set(rows.map(({ number }) => number));
  if (numbers.size > 0) await dropFromTree(store, agent, ({ reading }) => numbers.has(reading));
}
