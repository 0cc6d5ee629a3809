import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { ERASURE } from '../../log/chain.js';
import { scopeOf, subjectScopeOf } from '../../origins/keys.js';
import { erasedName } from '../../origins/lineages.js';
import { dropReadings } from '../../origins/seen/readings.js';
import { touchSession } from '../../origins/sessions.js';
import { type Query, query, rawQuery, statement } from '../../store/query.js';
import { deleteBy, insertInto, updateBy } from '../../store/statements.js';
import type { Store } from '../../store/store.js';
import { sweep } from '../../store/sweep.js';
import { runsOf } from '../../util/slices.js';
import type { App } from '../app.js';
import { closing, type Holdings } from './holdings.js';

type Sessions = Holdings['sessions'];

const SESSIONS_A_WRITE = 100;

const insertSession = insertInto('sessions', ['agent', 'name', 'subject', 'state', 'version'], 'skip');
const setSubject = updateBy('sessions', ['agent', 'name'], ['subject']);
const removeSession = deleteBy('sessions', 'agent', 'name');
const removals = (['events', 'calls', 'open_asks', 'unplaced_paths', 'recalls', 'record_reads'] as const).map((table) =>
  deleteBy(table, 'agent', 'session'),
);

/**
 * What a session with no subject has read counts for all others, and D2 may know it only by that session's event. So the event
 * stays, as no more than an id and a time.
 */
const disown = statement((db, p: { agent: string; session: string }) =>
  db
    .updateTable('events')
    .set({ session: '', source: 'erased', call: null, digest: null, text: null, packed: null })
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('type', '!=', 'user_message'),
);

/** From now on the sessions take no request, and one that is under way cannot commit. */
export async function closeSessions({ audit }: App, sessions: Sessions): Promise<void> {
  for (const agent of new Set(sessions.map((session) => session.agent))) {
    const theirs = sessions.filter((session) => session.agent === agent);
    for (const run of runsOf(theirs, SESSIONS_A_WRITE)) {
      const writes = run.flatMap(({ name, subject }) => [
        insertSession({ agent, name: erasedName(scopeOf(agent, name)), subject: '', state: '', version: 0 }),
        setSubject({ agent, name, subject: closing(subject) }),
        touchSession({ agent, session: name }),
      ]);
      await audit.record(agent, () => ({ type: ERASURE, fields: { sessions: run.length }, writes }));
    }
  }
}

export async function revokeRoleTokens({ store, tokens }: App, { hasSession }: Holdings): Promise<void> {
  const all = await store.all(
    query((db) => db.selectFrom('tokens').select(['id', 'agent', 'session']).where('scope', '=', 'role')),
  );
  for (const { id } of all.filter(({ agent, session }) => hasSession(agent, session))) {
    await tokens.revoke(id);
    await store.write([
      query((db) => db.updateTable('tokens').set({ session: 'erased', name: null }).where('id', '=', id)),
    ]);
  }
}

/** Removes what closed sessions were told and have read, and then the sessions. */
export async function removeSessions(store: Store, sessions: Sessions): Promise<void> {
  const theirEvents = sql`(
    select events.id from sessions join events on events.agent = sessions.agent and events.session = sessions.name
    where subject > ${closing('')} and subject < ${'\v'})`;
  for (const agent of new Set(sessions.map((session) => session.agent))) await dropReadings(store, agent, theirEvents);
  if (sessions.length > 0)
    await sweep(store, {
      table: 'untrusted',
      key: ['digest', 'source'],
      stale: sql`event in ${theirEvents}`,
      rows: 20_000,
    });

  const subjects = sessions.map(({ agent, subject }) => subjectScopeOf(agent, subject.replace(/^\n/, '')));
  await store.write([...new Set(subjects)].filter(Boolean).flatMap(removeScope));
  for (const { agent, name: session, subject } of sessions) {
    await store.write([
      rawQuery(
        sql`delete from sightings where event in (select id from events where agent = ${agent} and session = ${session})`,
      ),
      ...(closing(subject) === closing('') ? [disown({ agent, session })] : []),
      ...removals.map((remove) => remove({ agent, session })),
      ...removeScope(scopeOf(agent, session)),
      removeSession({ agent, name: session }),
    ]);
    await nextTurn();
  }
}

function removeScope(scope: string): Query[] {
  return (['vouches', 'row_names'] as const).map((table) =>
    query((db) => db.deleteFrom(table).where('key', '>', scope).where('key', '<', `${scope}~`)),
  );
}
