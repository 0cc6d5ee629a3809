import { setTimeout as sleep } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import { type Query, query } from '../store/query.js';
import { Conflict, type Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { DAY } from '../time.js';
import { claimSpan, unreadSpans } from './chains.js';
import { idAt } from './filter.js';

const ROWS_A_STEP = 500;
const REST_MS = 10;
const WEEK = 7 * DAY;

type Rest = () => Promise<void>;

/** Rows that have served their purpose, in a table that is walked in the order of its `key`. */
type Sweep = { [Name in keyof Tables]: { table: Name; key: (keyof Tables[Name] & string)[] } }[keyof Tables] & {
  stale: RawBuilder<boolean>;
};

function sweepsAt(now: number, retention: number): Sweep[] {
  const olderThan = (age: number) => sql<boolean>`at < ${now - age}`;
  const [running, refused] = [olderThan(DAY), olderThan(Math.max(DAY, Math.min(WEEK, retention)))];
  return [
    {
      table: 'calls',
      key: ['agent', 'session', 'call'],
      stale: sql`(${refused} or (state != 'refused' and ${running}))`,
    },
    { table: 'payments', key: ['hash', 'call'], stale: olderThan(DAY) },
    { table: 'tallies', key: ['agent', 'tool', 'at'], stale: olderThan(2 * DAY) },
    { table: 'vouches', key: ['key', 'origin', 'record'], stale: sql`expires_at < ${now - DAY}` },
    { table: 'unplaced_paths', key: ['agent', 'session', 'event'], stale: olderThan(2 * DAY) },
    { table: 'open_asks', key: ['agent', 'session', 'call'], stale: sql`decision < ${idAt(now - WEEK)}` },
    { table: 'deliveries', key: ['id'], stale: olderThan(WEEK) },
    { table: 'console_links', key: ['digest'], stale: olderThan(DAY) },
  ];
}

/**
 * Drops the arguments and event texts that are older than `retention`, and working state that has run out.
 * Records, events, sightings and marks stay, so origins and verification are the same afterwards.
 */
export async function prune(store: Store, now: number, retention: number, signal?: AbortSignal): Promise<void> {
  const rest = (): Promise<void> => sleep(REST_MS, undefined, { signal });
  await dropBodies(store, now - retention, rest);
  await dropEventTexts(store, now - retention, rest);
  for (const each of sweepsAt(now, retention)) await sweep(store, each, rest);
}

async function dropBodies(store: Store, cutoff: number, rest: Rest): Promise<void> {
  for (const { agent, from: start } of await unreadSpans(store, 'retention')) {
    for (let from = start; ; await rest()) {
      const next = await store.all(
        query((db) =>
          db
            .selectFrom('audit')
            .select(['seq', 'at'])
            .where('agent', '=', agent)
            .where('seq', '>', from)
            .orderBy('seq')
            .limit(ROWS_A_STEP),
        ),
      );
      const young = next.findIndex(({ at }) => at >= cutoff);
      const to = (young < 0 ? next.at(-1) : next[young - 1])?.seq;
      if (to === undefined) break;
      const after = from;
      const drop = query((db) =>
        db
          .updateTable('audit')
          .set({ body: null })
          .where('agent', '=', agent)
          .where('seq', '>', after)
          .where('seq', '<=', to),
      );
      if (!(await writeUnlessTaken(store, [...claimSpan('retention', { agent, from, to }), drop]))) break;
      from = to;
    }
  }
}

async function writeUnlessTaken(store: Store, writes: Query[]): Promise<boolean> {
  try {
    await store.write(writes);
    return true;
  } catch (error) {
    if (error instanceof Conflict) return false;
    throw error;
  }
}

/** Its cursor is a time, since events have no chain and their ids sort by time. */
async function dropEventTexts(store: Store, cutoff: number, rest: Rest): Promise<void> {
  const [{ from } = { from: 0 }] = await unreadSpans(store, 'event texts', '');
  if (cutoff <= from) return;
  for (let after = idAt(from); ; await rest()) {
    const ids = await store.all(
      query((db) =>
        db
          .selectFrom('events')
          .select('id')
          .where('id', '>', after)
          .where('id', '<', idAt(cutoff))
          .orderBy('id')
          .limit(ROWS_A_STEP / 10),
      ),
    );
    const [first, last] = [ids[0]?.id, ids.at(-1)?.id];
    if (first === undefined || last === undefined) break;
    await store.write([
      query((db) => db.updateTable('events').set({ text: null }).where('id', '>=', first).where('id', '<=', last)),
    ]);
    after = last;
  }
  await writeUnlessTaken(store, claimSpan('event texts', { agent: '', from, to: cutoff }));
}

/** No index orders these tables by age, since a check would pay for it. So each step takes the next run of keys. */
async function sweep(store: Store, { table, key, stale }: Sweep, rest: Rest): Promise<void> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  const run = <Row>(text: RawBuilder<Row>) => query((db) => ({ compile: () => text.compile(db) }));
  for (let after = sql`true`; ; await rest()) {
    const [last] = await store.all(
      run(sql<Record<string, unknown>>`
        select ${columns} from ${sql.table(table)} where ${after} order by ${columns} limit 1 offset ${sql.lit(ROWS_A_STEP)}`),
    );
    const bound = last && sql.join(key.map((column) => last[column]));
    const upTo = bound ? sql`(${columns}) <= (${bound})` : sql`true`;
    await store.write([run(sql`delete from ${sql.table(table)} where ${after} and ${upTo} and ${stale}`)]);
    if (!bound) return;
    after = sql`(${columns}) > (${bound})`;
  }
}
