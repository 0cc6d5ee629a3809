import type { Suspension } from '../schema/memory-answers.js';
import { type Query, query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { ZonegateError } from '../util/errors.js';
import { toIso } from '../util/time.js';

/** A suspension is the quarantine of a source or, with this in place of a source, a freeze of all writes. */
export const FREEZE = '';

const stopsAmong = statement((db, p: { agent: string; sources: string[] }, { each }) =>
  db
    .selectFrom('memory_stops')
    .select('source')
    .where('agent', '=', p.agent)
    .where('source', 'in', db.selectFrom(each(p.sources, 'text').as('wanted')).select('value')),
);

const holdsAmong = statement((db, p: { records: string[] }, { each }) =>
  db
    .selectFrom('record_holds')
    .select('source')
    .where('record', 'in', db.selectFrom(each(p.records, 'text').as('wanted')).select('value')),
);

export const insertSuspension = statement((db, { agent, source, at }: Tables['memory_stops']) =>
  db
    .insertInto('memory_stops')
    .values({ agent, source, at })
    .onConflict((taken) => taken.doNothing()),
);

export const deleteHolds = statement((db, p: { ids: string[]; source: string }, { each }) =>
  db
    .deleteFrom('record_holds')
    .where('record', 'in', db.selectFrom(each(p.ids, 'text').as('given')).select('value'))
    .where('source', '=', p.source),
);

export function deleteSuspension(agent: string, source: string): Query {
  return query((db) => db.deleteFrom('memory_stops').where('agent', '=', agent).where('source', '=', source));
}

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

export async function listSuspensions(store: Store, agent?: string): Promise<Suspension[]> {
  const rows = await store.all(
    query((db) =>
      db
        .selectFrom('memory_stops')
        .selectAll()
        .$if(agent !== undefined, (select) => select.where('agent', '=', agent ?? ''))
        .orderBy('at'),
    ),
  );
  return rows.map((row) => ({ agent: row.agent, source: row.source || undefined, at: toIso(row.at) }));
}
