import type { Suspension } from '../schema/memory-answers.js';
import { ofAgents } from '../store/agents.js';
import { query, statement } from '../store/query.js';
import { deleteBy, insertInto } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { toIso } from '../util/time.js';

/** A suspension is the quarantine of a source or, with this in place of a source, a freeze of all writes. */
export const FREEZE = '';

const stopsAmong = statement((db, p: { agent: string; sources: string[] }, { among }) =>
  db.selectFrom('memory_stops').select('source').where('agent', '=', p.agent).where('source', 'in', among(p.sources)),
);

const holdsAmong = statement((db, p: { records: string[] }, { among }) =>
  db.selectFrom('record_holds').select('source').where('record', 'in', among(p.records)),
);

export const insertSuspension = insertInto('memory_stops', ['agent', 'source', 'at'], 'skip');

export const deleteHolds = statement((db, p: { ids: string[]; source: string }, { among }) =>
  db.deleteFrom('record_holds').where('record', 'in', among(p.ids)).where('source', '=', p.source),
);

export const deleteSuspension = deleteBy('memory_stops', 'agent', 'source');

export async function isSuspended(store: Store, agent: string, source: string): Promise<boolean> {
  return (await store.all(stopsAmong({ agent, sources: [source] }))).length > 0;
}

export async function refuseIfFrozen(store: Store, agent: string): Promise<void> {
  if (await isSuspended(store, agent, FREEZE)) {
    throw new ZonegateError('conflict', 'Memory is frozen. The user can lift that with: zonegate memory thaw');
  }
}

/** The quarantines that a record with these sources and parents falls under. */
export async function holdsOn(store: Store, agent: string, sources: string[], parents: string[]): Promise<string[]> {
  const found = await store.read([stopsAmong({ agent, sources }), holdsAmong({ records: parents })]);
  return found.flat().map(({ source }) => source);
}

export async function listSuspensions(store: Store, agents: Agents): Promise<Suspension[]> {
  const rows = await store.all(
    query((db) => db.selectFrom('memory_stops').selectAll().where(ofAgents(agents)).orderBy('at')),
  );
  return rows.map((row) => ({ agent: row.agent, source: row.source || undefined, at: toIso(row.at) }));
}
