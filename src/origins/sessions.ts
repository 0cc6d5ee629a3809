import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { mustChange, type Query, statement } from '../store/query.js';
import { updateBy } from '../store/statements.js';
import { Conflict, type Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { limits } from '../util/limits.js';
import { scopeOf } from './keys.js';
import { noteReadsOfChild, type SessionState, stateOf } from './session-state.js';

export interface SessionName {
  agent: string;
  session: string;
}

/** A session, and whom it serves. The subject is empty if it has none. */
export interface BoundSession extends SessionName {
  subject: string;
}

export type SessionRow = Omit<Tables['sessions'], 'agent'>;

export const sessionsAmong = statement((db, p: { agent: string; names: string[] }, { among }) =>
  db
    .selectFrom('sessions')
    .select(['name', 'cwd', 'parent', 'subject', 'state', 'version'])
    .where('agent', '=', p.agent)
    .where('name', 'in', among(p.names)),
);

const childrenOf = statement((db, p: { agent: string; names: string[] }, { among }) =>
  db.selectFrom('sessions').select('name').where('agent', '=', p.agent).where('parent', 'in', among(p.names)),
);

/** The scopes of a session's children, of theirs, and so on. */
export async function scopesBelow(store: Store, { agent, session }: SessionName): Promise<string[]> {
  const found = new Set([session]);
  for (let names = [session]; names.length > 0; ) {
    names = (await store.all(childrenOf({ agent, names }))).map(({ name }) => name).filter((name) => !found.has(name));
    for (const name of names) found.add(name);
  }
  return [...found].slice(1).map((name) => scopeOf(agent, name));
}

/** A session keeps the first cwd that it is given. Write this only with the agent's chain. */
export const saveCwd = statement((db, { agent, name, cwd }: Pick<Tables['sessions'], 'agent' | 'name' | 'cwd'>) =>
  db
    .insertInto('sessions')
    .values({ agent, name, cwd, subject: '', state: '', version: 0 })
    .onConflict((taken) =>
      taken.columns(['agent', 'name']).doUpdateSet(({ fn }) => ({ cwd: fn.coalesce('sessions.cwd', 'excluded.cwd') })),
    ),
);

export const savePlace = updateBy('sessions', ['agent', 'name'], ['parent', 'subject']);

export type StateChange = (state: SessionState) => void;

const replaceState = statement((db, p: SessionName & { state: string; read: number; next: number }) =>
  db
    .insertInto('sessions')
    .values({ agent: p.agent, name: p.session, subject: '', state: p.state, version: p.next })
    .onConflict((taken) =>
      taken
        .columns(['agent', 'name'])
        .doUpdateSet({ state: p.state, version: p.next })
        .where('sessions.version', '=', p.read),
    ),
);

/** It is a `Conflict` if the session has had an event since `row` was read. */
export function saveState({ agent, session }: SessionName, row: SessionRow | undefined, state: SessionState): Query {
  const read = row?.version ?? 0;
  return mustChange(replaceState({ agent, session, state: JSON.stringify(state), read, next: read + 1 }));
}

export type SessionRows = ReadonlyMap<string, SessionRow>;

/** The writes that change a session's state and tell its parents what it has read. `rows` has the session and its parents. */
export function sessionWrites(
  name: SessionName,
  rows: SessionRows,
  change: StateChange,
  changeParent?: StateChange,
): Query[] {
  const state = stateOf(rows.get(name.session));
  change(state);
  const writes = [saveState(name, rows.get(name.session), state)];
  for (const session of namesUpFrom(name.session, rows).slice(1)) {
    const row = rows.get(session);
    const above = stateOf(row);
    noteReadsOfChild(above, state);
    changeParent?.(above);
    // Children run side by side, so they write to their parent only when they must.
    if (!isDeepStrictEqual(above, stateOf(row))) writes.push(saveState({ agent: name.agent, session }, row, above));
  }
  return writes;
}

/** A session, its parent, and so on as far as `rows` tell. */
export function namesUpFrom(session: string, rows: SessionRows): string[] {
  const names = [session];
  for (let parent = rows.get(session)?.parent; parent; parent = rows.get(parent)?.parent) {
    if (names.includes(parent) || names.length === limits.sessionDepth) break;
    names.push(parent);
  }
  return names;
}

/**
 * `sessionWrites`, for a caller that has not read the rows.
 *
 * @param name With a `subject`, it is a `Conflict` if the session has been bound or erased since that was read.
 */
export async function changeSession(
  store: Store,
  name: SessionName & Partial<BoundSession>,
  change: StateChange,
  changeParent?: StateChange,
): Promise<Query[]> {
  const rows = new Map<string, SessionRow>();
  for (let next: string | null = name.session; next && !rows.has(next) && rows.size < limits.sessionDepth; ) {
    const [row]: SessionRow[] = await store.all(sessionsAmong({ agent: name.agent, names: [next] }));
    if (row) rows.set(next, row);
    next = row?.parent ?? null;
  }
  if (name.subject !== undefined && name.subject !== (rows.get(name.session)?.subject ?? ''))
    throw new Conflict('the subject has changed');
  return sessionWrites(name, rows, change, changeParent);
}

export const touchSession = statement((db, p: SessionName) =>
  db
    .updateTable('sessions')
    .set((row) => ({ version: row('version', '+', 1) }))
    .where('agent', '=', p.agent)
    .where('name', '=', p.session),
);

/** A `Conflict` unless the versions of some sessions add up to `total`. Versions only grow, so none has then had an event. */
export const requireVersions = statement((db, p: { agent: string; names: string[]; total: number }, { among }) => {
  const versions = sql`(select coalesce(sum(version), 0) from sessions where agent = ${p.agent} and name in ${among(p.names)})`;
  return {
    compile: () => sql`insert into migrations select 1 where ${versions} <> cast(${p.total} as bigint)`.compile(db),
  };
});
