import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Kysely, sql } from 'kysely';
import { mustChange, type Query, rawQuery, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Agents } from '../util/agents.js';
import type { AuditRow } from './read.js';

/** The records of one chain that come after `from`, up to and including `to`. */
export interface Span {
  agent: string;
  from: number;
  to: number;
}

/** The agents that have rows in `table`, at one index look-up each. `distinct` would read every row. */
export function withAgentsIn(db: Kysely<Tables>, table: 'audit' | 'events') {
  const rows = sql.table(table);
  return db
    .withRecursive(
      'agents(name)',
      () => sql<{ name: string }>`(
        select min(agent) from ${rows}
        union all
        select (select min(agent) from ${rows} where agent > name) from agents where name is not null
      )`,
    )
    .selectFrom('agents')
    .where('name', 'is not', null);
}

const spanColumns = (agent: ReturnType<typeof sql>, reader: string) => [
  sql<string>`${agent}`.as('agent'),
  sql<number>`coalesce((select seq from cursors where reader = ${reader} and agent = ${agent}), 0)`.as('from'),
  sql<number>`coalesce((select max(seq) from audit where agent = ${agent}), 0)`.as('to'),
];

const allSpans = statement((db, p: { reader: string }) =>
  withAgentsIn(db, 'audit').select(spanColumns(sql`name`, p.reader)),
);

const oneSpan = statement((db, p: { reader: string; agent: string }) =>
  db.selectNoFrom(spanColumns(sql`cast(${p.agent} as text)`, p.reader)),
);

/** What `reader` has yet to read of these agents' chains. */
export async function unreadSpans(store: Store, reader: string, agents: Agents): Promise<Span[]> {
  const agent = agents.single;
  const spans = (await store.all(agent === undefined ? allSpans({ reader }) : oneSpan({ reader, agent }))) as Span[];
  return spans.filter((span) => agents.has(span.agent));
}

/** What `reader` has yet to read of `spans`. */
export async function stillUnread(store: Store, reader: string, spans: Span[]): Promise<Span[]> {
  const unread = await store.read(spans.map(({ agent }) => oneSpan({ reader, agent })));
  return spans
    .map((span, index) => ({ ...span, from: (unread[index] as [Span])[0].from }))
    .filter(({ from, to }) => from < to);
}

export function wholeChains(store: Store, agents: Agents): Promise<Span[]> {
  return unreadSpans(store, '', agents);
}

/** By agent: how many records its chain must have, going by the rest of the store. */
export async function leastLengths(store: Store, agents: Agents): Promise<Map<string, number>> {
  const rows = await store.all(
    rawQuery(sql<{ agent: string; least: number }>`
      select agent, max(seq) as "least" from (
        select agent, changed as seq from grants where group_prefix is null
        union all select agent, seq from cursors
        union all select agent, opened from requests
        union all select agent, 1 from calls
        union all select agent, 1 from records
        union all select '', (select count(*) from keys) + (select count(*) from tokens) + (select count(*) from policy_versions)
      ) as traces group by agent`),
  );
  return new Map(rows.filter((row) => agents.has(row.agent)).map((row) => [row.agent, row.least]));
}

export function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + Math.max(0, to - from), 0);
}

/** `spans` in groups of `size` records. Short chains share a group. */
export function* batchesOf(spans: Span[], size: number): Generator<Span[]> {
  let batch: Span[] = [];
  let room = size;
  for (const { agent, from: first, to: last } of spans) {
    for (let from = first; from < last; ) {
      const to = Math.min(last, from + room);
      batch.push({ agent, from, to });
      room -= to - from;
      from = to;
      if (room > 0) continue;
      yield batch;
      [batch, room] = [[], size];
    }
  }
  if (batch.length > 0) yield batch;
}

const rowsIn = statement((db, p: Span & { limit: number }) =>
  db
    .selectFrom('audit')
    .selectAll()
    .where('agent', '=', p.agent)
    .where('seq', '>', p.from)
    .where('seq', '<=', p.to)
    .orderBy('seq')
    .limit(p.limit),
);

/** The rows of short spans, in one read. */
export async function rowsOf(store: Store, spans: Span[]): Promise<AuditRow[]> {
  return (await store.read(spans.map((span) => rowsIn({ ...span, limit: span.to - span.from })))).flat();
}

const ROWS_A_TURN = 250;

/** The rows of `spans` in order, a few at a time, so that checks are answered in between. */
export async function* readSpans(store: Store, spans: Span[]): AsyncGenerator<AuditRow[]> {
  for (const span of spans) {
    for (let { from } = span; from < span.to; ) {
      const rows = await store.all(rowsIn({ ...span, from, limit: ROWS_A_TURN }));
      from = rows.at(-1)?.seq ?? span.to;
      yield rows;
      await nextTurn();
    }
  }
}

const move = statement((db, { reader, agent, from, to }: Span & { reader: string }) =>
  db
    .insertInto('cursors')
    .values({ reader, agent, seq: to })
    .onConflict((taken) => taken.columns(['reader', 'agent']).doUpdateSet({ seq: to }).where('cursors.seq', '=', from)),
);

/** Marks `span` as read. It is a `Conflict` if another sidecar has moved the cursor since. */
export function claimSpan(reader: string, span: Span): Query {
  return mustChange(move({ ...span, reader }));
}
