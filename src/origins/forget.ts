import { sql } from 'kysely';
import type { AuditLog } from '../log/audit-log.js';
import { rawQuery } from '../store/query.js';
import type { Store } from '../store/store.js';
import { retryOnConflict } from '../store/store.js';
import { sweep } from '../store/sweep.js';
import { ZonegateError } from '../util/errors.js';
import type { Clock } from '../util/time.js';
import { dropReadings } from './seen/readings.js';
import { SESSION_MEMORY } from './session-state.js';
import { changeSession, type StateChange } from './sessions.js';
import { storedSource } from './source.js';
import { sourceIdOf, sourceTag } from './untrusted.js';

/** Takes all that a source showed out of D2, with the labels that it gave and the text of its events. */
export async function forget(
  { store, audit, clock }: { store: Store; audit: AuditLog; clock: Clock },
  agent: string,
  name: string,
): Promise<void> {
  const source = storedSource(name);
  const events = sql`(select id from events where agent = ${agent} and source = ${source} and type <> 'user_message')`;
  if ((await store.all(rawQuery(sql`select 1 as found where exists ${events}`))).length === 0) {
    throw new ZonegateError(
      'not_found',
      `Nothing was read from "${source}". "zonegate explain ID" shows the names of sources`,
    );
  }

  // Requests and labels go first: they can allow a call. A session does not know which source an author's request came from.
  const readers = rawQuery<{ session: string }>(
    sql`select distinct session from events where id in ${events} and at > ${clock() - SESSION_MEMORY}`,
  );
  const dropRequests: StateChange = ({ authors = {} }) => {
    for (const author of Object.values(authors)) author.requests = [];
  };
  for (const { session } of await store.all(readers)) {
    await retryOnConflict(async () => store.write(await changeSession(store, { agent, session }, dropRequests)));
  }
  await sweep(store, {
    table: 'vouches',
    key: ['key', 'origin', 'record'],
    stale: sql`record = ${sourceTag(agent, name)}`,
  });
  await dropReadings(store, agent, events);
  // The first release kept only a value's first event. So its rows stay if another source is seen to have shown the same.
  const repeated = await store.all(
    rawQuery(sql`
      select 1 as found from sightings as own join sightings as other on other.agent = own.agent and other.value = own.value
      where own.agent = ${agent} and own.event in ${events} and other.event not in ${events} limit 1`),
  );
  const firstShown = repeated.length > 0 ? sql`` : sql`or (source = 0 and event in ${events})`;
  const shown = sql<boolean>`(source = ${sourceIdOf(agent, name)} ${firstShown})`;
  await sweep(store, { table: 'untrusted', key: ['digest', 'source'], stale: shown, rows: 20_000 });
  await audit.record(agent, () => ({
    type: 'source_forgotten',
    fields: { source },
    writes: [rawQuery(sql`update events set text = null, packed = null where id in ${events}`)],
  }));
}
