import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { mustChange, type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { limits } from '../util/limits.js';
import { noteReadsOfChild, type SessionState, stateOf } from './session-state.js';

export interface SessionName {
  agent: string;
  session: string;
}

export type SessionRow = Omit<Tables['sessions'], 'agent'>;

export const sessionsAmong = statement((db, p: { agent: string; names: string[] }, { among }) =>
  db
    .selectFrom('sessions')
    .select(['name', 'cwd', 'parent', 'state', 'version'])
    .where('agent', '=', p.agent)
    .where('name', 'in', among(p.names)),
);

/** A session keeps the first cwd and the first parent that it is given. Write this only with the agent's chain. */
export const saveSession = statement(
  (db, { agent, name, cwd, parent }: Omit<Tables['sessions'], 'state' | 'version'>) =>
    db
      .insertInto('sessions')
      .values({ agent, name, cwd, parent, state: '', version: 0 })
      .onConflict((taken) =>
        taken.columns(['agent', 'name']).doUpdateSet(({ fn }) => ({
          cwd: fn.coalesce('sessions.cwd', 'excluded.cwd'),
          parent: fn.coalesce('sessions.parent', 'excluded.parent'),
        })),
      ),
);

export function saveParent({ agent, session, parent }: SessionName & { parent?: string | undefined }): Query[] {
  return parent === undefined ? [] : [saveSession({ agent, name: session, cwd: null, parent })];
}

export type StateChange = (state: SessionState) => void;

const replaceState = statement((db, p: SessionName & { state: string; read: number; next: number }) =>
  db
    .insertInto('sessions')
    .values({ agent: p.agent, name: p.session, state: p.state, version: p.next })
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

/** Reads a session's state, and gives the writes that change it and tell its parents what it has read. */
export async function changeSession(store: Store, name: SessionName, change: StateChange): Promise<Query[]> {
  const { agent } = name;
  const rowOf = async (session: string): Promise<SessionRow | undefined> =>
    (await store.all(sessionsAmong({ agent, names: [session] })))[0];
  let row = await rowOf(name.session);
  const state = stateOf(row);
  change(state);
  const writes = [saveState(name, row, state)];

  const lineage = new Set([name.session]);
  while (row?.parent && !lineage.has(row.parent) && lineage.size < limits.sessionDepth) {
    const session = row.parent;
    lineage.add(session);
    row = await rowOf(session);
    const above = stateOf(row);
    noteReadsOfChild(above, state);
    // Children run side by side, so they write to their parent only when they must.
    if (!isDeepStrictEqual(above, stateOf(row))) writes.push(saveState({ agent, session }, row, above));
  }
  return writes;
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

/** Finds a session's lineage: the session itself, its parent, and so on upwards. */
export class Sessions {
  // A stored parent never changes. That there is none may, so that is not cached.
  readonly #parents = new LRUCache<string, string>({ max: 20_000 });

  constructor(private readonly store: Store) {}

  /**
   * The lineage as far as it is known. It is whole if it stays the same after its rows have been read and learned.
   *
   * @param stated By session: parents that the host has just named. They count where none is stored.
   */
  knownLineage({ agent, session }: SessionName, stated?: ReadonlyMap<string, string>): string[] {
    const lineage: string[] = [];
    let name: string | undefined = session;
    while (name !== undefined && !lineage.includes(name) && lineage.length < limits.sessionDepth) {
      lineage.push(name);
      name = this.#parents.get(`${agent}\n${name}`) ?? stated?.get(name);
    }
    return lineage;
  }

  learn(agent: string, rows: SessionRow[]): void {
    for (const { name, parent } of rows) if (parent !== null) this.#parents.set(`${agent}\n${name}`, parent);
  }

  async lineageOf(name: SessionName & { parent?: string | undefined }): Promise<string[]> {
    const stated = new Map(name.parent === undefined ? [] : [[name.session, name.parent]]);
    for (;;) {
      const names = this.knownLineage(name, stated);
      this.learn(name.agent, await this.store.all(sessionsAmong({ agent: name.agent, names })));
      if (isSameLineage(names, this.knownLineage(name, stated))) return names;
    }
  }
}

export function isSameLineage(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((name, index) => name === b[index]);
}
