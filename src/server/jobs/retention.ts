import { setTimeout as sleep } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import { PENDING_FOR } from '../../grants/requests.js';
import { claimSpan, type Span, unreadSpans } from '../../log/spans.js';
import { rawQuery, statement } from '../../store/query.js';
import { retryOnConflict, type Store } from '../../store/store.js';
import type { Tables } from '../../store/tables.js';
import { idAt } from '../../util/ids.js';
import { DAY, FOREVER } from '../../util/time.js';

const ROWS_A_STEP = 500;
const REST_MS = 10;
const WEEK = 7 * DAY;

const timesAfter = statement((db, p: { agent: string; after: number }) =>
  db
    .selectFrom('audit')
    .select(['seq', 'at'])
    .where('agent', '=', p.agent)
    .where('seq', '>', p.after)
    .orderBy('seq')
    .limit(ROWS_A_STEP),
);

const dropBodiesIn = statement((db, { agent, from, to }: Span) =>
  db.updateTable('audit').set({ body: null }).where('agent', '=', agent).where('seq', '>', from).where('seq', '<=', to),
);

type Rest = () => Promise<void>;

/** Rows that have served their purpose, in a table that is walked in the order of its `key`. */
type Sweep = { [Name in keyof Tables]: { table: Name; key: (keyof Tables[Name] & string)[] } }[keyof Tables] & {
  stale: RawBuilder<boolean>;
};

/** Whether a row's time, in `at`, is more than `age` ago. */
type OlderThan = (age: number) => RawBuilder<boolean>;

function sweepsAt(now: number, olderThan: OlderThan): Sweep[] {
  return [
    { table: 'sealed_calls', key: ['hash'], stale: olderThan(PENDING_FOR) },
    { table: 'calls', key: ['agent', 'session', 'call'], stale: olderThan(DAY) },
    { table: 'tallies', key: ['agent', 'tool', 'at'], stale: olderThan(2 * DAY) },
    { table: 'vouches', key: ['key', 'origin', 'record'], stale: sql`expires_at < ${now - DAY}` },
    { table: 'unplaced_paths', key: ['agent', 'session', 'event'], stale: olderThan(2 * DAY) },
    { table: 'open_asks', key: ['agent', 'session', 'call'], stale: sql`decision < ${idAt(now - WEEK)}` },
    { table: 'deliveries', key: ['id'], stale: olderThan(WEEK) },
    { table: 'console_links', key: ['digest'], stale: olderThan(DAY) },
  ];
}

/**
 * Drops the arguments, event texts and recall queries that are older than `retention`, and working state that has run out.
 * Records, events, sightings and digests stay, so origins and verification are the same afterwards.
 */
export async function prune(store: Store, now: number, retention: number, signal?: AbortSignal): Promise<void> {
  const rest = (): Promise<void> => sleep(REST_MS, undefined, { signal });
  const latest = await retryOnConflict(() => dropBodies(store, now, retention, rest));
  const misdatedFrom = latest > now + DAY ? now + DAY : FOREVER;
  // A clock that jumped ahead and back has misdated rows. They are as old as the records that it misdated.
  const olderThan: OlderThan = (age) => sql`(at < ${now - age} or at > ${misdatedFrom})`;

  await dropTexts(store, 'events', 'text', olderThan(retention), rest);
  await dropTexts(store, 'recalls', 'query', olderThan(retention), rest);
  for (const each of sweepsAt(now, olderThan)) await sweep(store, each, rest);
}

/** Goes by the order of each chain, where a record is older than all after it. Gives the latest time that it passed. */
async function dropBodies(store: Store, now: number, retention: number, rest: Rest): Promise<number> {
  let latest = 0;
  for (const span of await unreadSpans(store, 'retention')) {
    const { agent } = span;
    let { from } = span;
    let latestRead = 0;
    for (let after = from, isDone = false; !isDone; await rest()) {
      const rows = await store.all(timesAfter({ agent, after }));
      let to = from;
      isDone = rows.length < ROWS_A_STEP;
      for (const { seq, at } of rows) {
        if (at >= now - retention && at <= now + DAY) {
          isDone = true;
          break;
        }
        after = seq;
        latestRead = Math.max(latestRead, at);
        if (at > now) continue;
        to = seq;
        latest = Math.max(latest, latestRead);
      }
      if (to === from) continue;
      const passed = { agent, from, to };
      await store.write([claimSpan('retention', passed), dropBodiesIn(passed)]);
      from = to;
    }
  }
  return latest;
}

async function dropTexts(
  store: Store,
  table: 'events' | 'recalls',
  column: 'text' | 'query',
  stale: RawBuilder<boolean>,
  rest: Rest,
): Promise<void> {
  const [rows, text] = [sql.table(table), sql.ref(column)];
  const drop = rawQuery(sql`
    update ${rows} set ${text} = null
    where id in (select id from ${rows} where ${text} is not null and ${stale} limit ${sql.lit(ROWS_A_STEP / 10)})
    returning id`);
  while ((await store.write([drop]))[0].length > 0) await rest();
}

/** No index orders these tables by age, since that would slow each check. So each step takes the next run of keys. */
async function sweep(store: Store, { table, key, stale }: Sweep, rest: Rest): Promise<void> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  for (let after = sql`true`; ; await rest()) {
    const [last] = await store.all(
      rawQuery(sql<Record<string, unknown>>`
        select ${columns} from ${sql.table(table)} where ${after} order by ${columns} limit 1 offset ${sql.lit(ROWS_A_STEP)}`),
    );
    const bound = last && sql.join(key.map((column) => last[column]));
    const upTo = bound ? sql`(${columns}) <= (${bound})` : sql`true`;
    await store.write([rawQuery(sql`delete from ${sql.table(table)} where ${after} and ${upTo} and ${stale}`)]);
    if (!bound) return;
    after = sql`(${columns}) > (${bound})`;
  }
}
