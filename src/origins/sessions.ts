import { LRUCache } from 'lru-cache';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { limits } from '../util/limits.js';

export interface SessionName {
  agent: string;
  session: string;
}

export type SessionRow = Omit<Tables['sessions'], 'agent'>;

export const sessionsAmong = statement((db, p: { agent: string; names: string[] }, { among }) =>
  db
    .selectFrom('sessions')
    .select(['name', 'cwd', 'parent'])
    .where('agent', '=', p.agent)
    .where('name', 'in', among(p.names)),
);

/** A session keeps the first cwd and the first parent that it is given. Write this only with the agent's chain. */
export const saveSession = statement((db, { agent, name, cwd, parent }: Tables['sessions']) =>
  db
    .insertInto('sessions')
    .values({ agent, name, cwd, parent })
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
