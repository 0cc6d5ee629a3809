import { LRUCache } from 'lru-cache';
import { limits } from '../limits.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { FileSystem } from '../targets/file-system.js';
import { snapshotOf } from '../targets/file-system.js';
import { nameOf } from '../targets/names.js';
import { isAbsolute, isFileUrl } from '../targets/path.js';
import { scopeOf } from './keys.js';
import { resolvePaths } from './named.js';
import { keysOf, vouchInSession } from './vouches.js';

export interface SessionName {
  agent: string;
  session: string;
}

/** What a host may say of a session. The first word on each stands. */
export interface SessionFacts {
  cwd?: string | undefined;
  parent?: string | undefined;
}

interface Session extends SessionFacts {
  scope: string;
}

const find = statement((db, p: SessionName) =>
  db.selectFrom('sessions').select(['cwd', 'parent']).where('agent', '=', p.agent).where('name', '=', p.session),
);

const settle = statement((db, { agent, name, cwd, parent }: Tables['sessions']) =>
  db
    .insertInto('sessions')
    .values({ agent, name, cwd, parent })
    .onConflict((taken) =>
      taken.columns(['agent', 'name']).doUpdateSet(({ fn }) => ({
        cwd: fn.coalesce('sessions.cwd', 'excluded.cwd'),
        parent: fn.coalesce('sessions.parent', 'excluded.parent'),
      })),
    )
    .returning(['cwd', 'parent']),
);

const defer = statement((db, { agent, session, event, at, paths }: Tables['unplaced_paths']) =>
  db.insertInto('unplaced_paths').values({ agent, session, event, at, paths }),
);

const unplaced = statement((db, p: SessionName) =>
  db.selectFrom('unplaced_paths').select(['at', 'paths']).where('agent', '=', p.agent).where('session', '=', p.session),
);

const forgetUnplaced = statement((db, p: SessionName) =>
  db.deleteFrom('unplaced_paths').where('agent', '=', p.agent).where('session', '=', p.session),
);

/** Each session's first cwd and its parent. Neither changes once it is known, so they are safe to cache. */
export class Sessions {
  readonly #known = new LRUCache<string, Session>({ max: 20_000 });

  constructor(
    private readonly store: Store,
    private readonly files: FileSystem,
  ) {}

  /** The scopes of the session and of each parent above it. */
  async scopesOf({ agent, session }: SessionName, facts: SessionFacts): Promise<string[]> {
    const scopes: string[] = [];
    for (let name: string | undefined = session; name !== undefined && scopes.length < limits.sessionDepth; ) {
      const stated: SessionFacts = scopes.length === 0 ? facts : {};
      const known: Session | undefined = this.#known.get(`${agent}\n${name}`);
      const current: Session =
        known && !isNews(stated, known) ? known : await this.#load({ agent, session: name }, stated);
      if (scopes.includes(current.scope)) break;
      scopes.push(current.scope);
      name = current.parent;
    }
    return scopes;
  }

  /** The writes that give the origin `user` to paths. Relative ones wait, if `storable`, for the session's first cwd. */
  async vouchForPaths(
    message: SessionName & { id: string; at: number },
    paths: string[],
    storable: (path: string) => boolean,
  ): Promise<Query[]> {
    if (paths.length === 0) return [];
    const { cwd } = await this.#load(message, {});
    const waiting =
      cwd === undefined ? paths.filter((path) => !isAbsolute(path) && !isFileUrl(path) && storable(path)) : [];
    const deferred =
      waiting.length > 0 ? [defer({ ...message, event: message.id, paths: JSON.stringify(waiting) })] : [];
    return [...this.#place(message, paths, cwd), ...deferred];
  }

  async #load(name: SessionName, facts: SessionFacts): Promise<Session> {
    const row = isNews(facts, {}) ? await this.#settle(name, facts) : (await this.store.all(find(name)))[0];
    const session = {
      cwd: row?.cwd ?? undefined,
      parent: row?.parent ?? undefined,
      scope: scopeOf(name.agent, name.session),
    };
    this.#known.set(`${name.agent}\n${name.session}`, session);
    return session;
  }

  async #settle(
    name: SessionName,
    { cwd, parent }: SessionFacts,
  ): Promise<Pick<Tables['sessions'], 'cwd' | 'parent'> | undefined> {
    const stated = { agent: name.agent, name: name.session, cwd: cwd ?? null, parent: parent ?? null };
    const [[row], messages] = await this.store.write([settle(stated), unplaced(name)]);
    const firstCwd = row?.cwd;
    if (firstCwd && messages.length > 0) {
      const placed = messages.flatMap(({ at, paths }) => this.#place({ ...name, at }, JSON.parse(paths), firstCwd));
      await this.store.write([...placed, forgetUnplaced(name)]);
    }
    return row;
  }

  #place(message: SessionName & { at: number }, paths: string[], cwd: string | undefined): Query[] {
    const names = resolvePaths(paths, { files: snapshotOf(this.files), cwd }).map(nameOf);
    return vouchInSession(message, keysOf(message.agent, names), 'user');
  }
}

function isNews(stated: SessionFacts, known: SessionFacts): boolean {
  return (
    (stated.cwd !== undefined && known.cwd === undefined) || (stated.parent !== undefined && known.parent === undefined)
  );
}
