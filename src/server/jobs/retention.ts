import { setTimeout as sleep } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import { PENDING_FOR } from '../../grants/requests.js';
import { claimSpan, type Span, unreadSpans } from '../../log/spans.js';
import { dropFromTree } from '../../origins/seen/tree.js';
import { dayOf } from '../../origins/untrusted.js';
import { query, rawQuery, statement } from '../../store/query.js';
import { retryOnConflict, type Store } from '../../store/store.js';
import { type Sweep, sweep } from '../../store/sweep.js';
import { Agents } from '../../util/agents.js';
import { idAt } from '../../util/ids.js';
import { DAY, FOREVER } from '../../util/time.js';
import { dropUnusedSightings } from './unused-sightings.js';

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

/** Whether a row's time, in `at`, is more than `age` ago. */
type OlderThan = (age: number) => RawBuilder<boolean>;

function sweepsAt(now: number, retention: number, olderThan: OlderThan): Sweep[] {
  return [
    { table: 'sealed_calls', key: ['hash'], stale: olderThan(PENDING_FOR) },
    { table: 'calls', key: ['agent', 'session', 'call'], stale: olderThan(DAY) },
    { table: 'tallies', key: ['agent', 'tool', 'at'], stale: olderThan(2 * DAY) },
    { table: 'vouches', key: ['key', 'origin', 'record'], stale: sql`expires_at < ${now - DAY}` },
    { table: 'row_names', key: ['key', 'row', 'record'], stale: sql`expires_at < ${now - DAY}` },
    { table: 'untrusted', key: ['digest', 'source'], stale: sql`seen < ${dayOf(now - retention)}`, rows: 20_000 },
    { table: 'unplaced_paths', key: ['agent', 'session', 'event'], stale: olderThan(2 * DAY) },
    { table: 'open_asks', key: ['agent', 'session', 'call'], stale: sql`decision < ${idAt(now - WEEK)}` },
    // A batch for the collector goes only when it has arrived.
    { table: 'deliveries', key: ['id'], stale: sql`${olderThan(WEEK)} and id not like 'otlp:%'` },
    { table: 'logins', key: ['token'], stale: sql`token < ${idAt(now - DAY)}` },
    { table: 'console_links', key: ['digest'], stale: olderThan(DAY) },
  ];
}

/**
 * Drops the arguments, event texts, recall queries and values of D2 that are older than `retention`, and working state that has run out.
 * Records and events stay, so verification is the same afterwards, and so is the trace of what a call or a note named.
 */
export async function prune(store: Store, now: number, retention: number, signal?: AbortSignal): Promise<void> {
  const rest = (): Promise<void> => sleep(REST_MS, undefined, { signal });
  const latest = await retryOnConflict(() => dropBodies(store, now, retention, rest));
  const misdatedFrom = latest > now + DAY ? now + DAY : FOREVER;
  // A clock that jumped ahead and back has misdated rows. They are as old as the records that it misdated.
  const olderThan: OlderThan = (age) => sql`(at < ${now - age} or at > ${misdatedFrom})`;

  await dropTexts(store, 'events', ['text', 'packed'], olderThan(retention), rest);
  await dropTexts(store, 'recalls', ['query'], olderThan(retention), rest);
  for (const each of sweepsAt(now, retention, olderThan)) await sweep(store, each, rest);
  const before = dayOf(now - retention);
  for (const { agent } of await store.all(query((db) => db.selectFrom('seen_versions').select('agent'))))
    await dropFromTree(store, agent, ({ day }) => day < before, { before, rest });
  await dropUnusedSightings(store, now - retention, rest);
}

/** Goes by the order of each chain, where a record is older than all after it. Gives the latest time that it passed. */
async function dropBodies(store: Store, now: number, retention: number, rest: Rest): Promise<number> {
  let latest = 0;
  for (const span of await unreadSpans(store, 'retention', Agents.all)) {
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
  columns: [string, ...string[]],
  stale: RawBuilder<boolean>,
  rest: Rest,
): Promise<void> {
  const [rows, text] = [sql.table(table), sql.ref(columns[0])];
  const drop = rawQuery(sql`
    update ${rows} set ${sql.join(columns.map((column) => sql`${sql.ref(column)} = null`))}
    where id in (select id from ${rows} where ${text} is not null and ${stale} limit ${sql.lit(ROWS_A_STEP / 10)})
    returning id`);
  while ((await store.write([drop]))[0].length > 0) await rest();
}
