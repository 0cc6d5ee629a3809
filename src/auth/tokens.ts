import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { AuditLog, Change } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { DEFAULT_AGENT } from '../schema/name.js';
import type { Caller, Scope, tokenRequestSchema } from '../schema/token.js';
import { query, statement } from '../store/query.js';
import { selectBy } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { newId } from '../util/ids.js';
import { type Clock, FOREVER, optionalIso, toIso } from '../util/time.js';
import { couldHaveMade, type Hold, holdsAmong, UNKNOWN_MAKER } from './unknown-makers.js';

type Row = Tables['tokens'];

type TokenRequest = z.infer<typeof tokenRequestSchema>;

export type NewToken = Caller & { token: string };

export const revokedAmong = statement((db, p: { ids: string[] }, { among }) =>
  db.selectFrom('tokens').select('id').where('id', 'in', among(p.ids)).where('revoked_at', 'is not', null),
);

const byDigest = selectBy('tokens', 'digest');

const byId = selectBy('tokens', 'id');

const markRevoked = statement((db, p: { id: string; now: number }) =>
  db.updateTable('tokens').set({ revoked_at: p.now }).where('id', '=', p.id),
);

const liveSignIns = statement((db, p: { now: number }) =>
  db
    .selectFrom('tokens')
    .selectAll()
    .where('key', 'is not', null)
    .where('revoked_at', 'is', null)
    .where('expires_at', '>', p.now),
);

const perhapsMadeBy = statement((db, p: { id: string }) =>
  db
    .selectFrom('tokens')
    .selectAll()
    .where((eb) => eb('made_by', '=', p.id).or('made_by', '=', UNKNOWN_MAKER)),
);

const withOlderMakers = statement((db, p: { id: string }) =>
  db
    .selectFrom('tokens')
    .selectAll()
    .where('id', '<=', p.id)
    .where((eb) => eb('scope', 'in', ['admin', 'host']).or('id', '=', p.id))
    .orderBy('id'),
);

export function newSecret(): string {
  return `zg_${randomBytes(32).toString('base64url')}`;
}

export function badToken(why: string): ZonegateError {
  return new ZonegateError('unauthenticated', `The bearer token ${why}`);
}

function madeBy(row: Row, maker: Row | undefined): Row {
  const expiry = Math.min(row.expires_at ?? FOREVER, maker?.expires_at ?? FOREVER);
  return { ...row, made_by: maker?.id ?? null, expires_at: expiry === FOREVER ? null : expiry };
}

/** A new token, and the change that stores it. */
export function issueToken(
  request: TokenRequest & Pick<Caller, 'person' | 'key'>,
  now: number,
  maker?: Row,
): { created: NewToken; change: Change } {
  const { scope, role, session, name, expiresAt, person, key } = request;
  const token = newSecret();
  const own: Row = {
    id: newId(now),
    digest: sha256(token),
    scope,
    agent: request.agent ?? (scope === 'host' || scope === 'role' ? DEFAULT_AGENT : null),
    agents: agentsOf(request),
    person: person ? JSON.stringify(person) : null,
    key: key ?? null,
    role: role ?? null,
    session: session ?? null,
    name: name ?? null,
    made_by: null,
    created_at: now,
    expires_at: expiresAt ? Date.parse(expiresAt) : null,
    revoked_at: null,
  };
  const row = madeBy(own, maker);
  const writes = [query((db) => db.insertInto('tokens').values(row))];
  return {
    created: { ...toCaller(row), token },
    change: { type: 'token_created', fields: { token: toCaller(row) }, writes },
  };
}

function revocation(row: Row, now: number): Change {
  return { type: 'token_revoked', fields: { token: toCaller(row) }, writes: [markRevoked({ id: row.id, now })] };
}

/** Bearer tokens. Only their digests are stored. */
export class Tokens {
  readonly #recent = new LRUCache<string, Caller>({ max: 10_000 });

  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly clock: Clock,
  ) {}

  /** @param makerId The caller. If that is a stored token, the new one ends with it. */
  async create(request: TokenRequest, makerId = ''): Promise<NewToken> {
    let token!: NewToken;
    await this.audit.record(DEPLOYMENT, async ({ now }) => {
      const { created, change } = issueToken(request, now, await this.#maker(makerId));
      token = created;
      return change;
    });
    return token;
  }

  async list(): Promise<Caller[]> {
    const rows = await this.store.all(query((db) => db.selectFrom('tokens').selectAll().orderBy('id')));
    const holds = holdsAmong(rows);
    return rows.map((row) => toCaller(row, holds.get(row.id)));
  }

  /** Takes over a token whose maker is unknown, as if `makerId` had made it. */
  keep(id: string, makerId: string): Promise<void> {
    return this.audit.record(DEPLOYMENT, async () => {
      const [row] = await this.store.all(byId({ id }));
      if (!row) throw new ZonegateError('not_found', `There is no token ${id}`);
      if (row.revoked_at !== null) throw new ZonegateError('conflict', `The token ${id} was revoked`);
      if (row.made_by !== UNKNOWN_MAKER) return undefined;
      if (makerId === id) throw new ZonegateError('forbidden', 'A token cannot keep itself');
      const kept = madeBy(row, await this.#maker(makerId));
      const { made_by, expires_at } = kept;
      const writes = [query((db) => db.updateTable('tokens').set({ made_by, expires_at }).where('id', '=', id))];
      return { type: 'token_kept', fields: { token: toCaller(kept) }, writes };
    });
  }

  /** Revokes a token, and those that it made. */
  revoke(id: string): Promise<void> {
    return this.audit.record(DEPLOYMENT, async ({ now }) => {
      const [first] = await this.store.all(byId({ id }));
      if (!first) throw new ZonegateError('not_found', `There is no token ${id}`);
      const ending = new Map([[id, first]]);
      for (const maker of ending.values()) {
        for (const row of maker.scope === 'role' ? [] : await this.store.all(perhapsMadeBy({ id: maker.id })))
          if (row.made_by === maker.id || couldHaveMade(maker, row)) ending.set(row.id, row);
      }
      return [...ending.values()].filter(({ revoked_at }) => revoked_at === null).map((row) => revocation(row, now));
    });
  }

  /** The changes that end people's sessions in the console, chosen by their browser keys. */
  async signOuts(now: number, ends: (keyId: string) => boolean): Promise<Change[]> {
    const sessions = await this.store.all(liveSignIns({ now }));
    return sessions.filter(({ key }) => ends(key ?? '')).map((row) => revocation(row, now));
  }

  /**
   * Who holds the token with this digest.
   *
   * @param mayBeStale Answer from memory. The caller must then look for the id with `revokedAmong`.
   */
  async authenticate(digest: string, mayBeStale = false): Promise<Caller> {
    const remembered = mayBeStale ? this.#recent.get(digest) : undefined;
    if (remembered && !this.#isHeld(remembered)) return this.#ifLive(remembered);
    const [row] = await this.store.all(byDigest({ digest }));
    if (!row) throw badToken('is not known here. Make one with: zonegate token create --scope host');
    const caller = toCaller(row, await this.#holdOf(row));
    this.#recent.set(digest, caller);
    return this.#ifLive(caller);
  }

  /** Throws unless it is live. What it makes must end by the time that it is held. */
  async #maker(id: string): Promise<Row | undefined> {
    const [row] = await this.store.all(byId({ id }));
    if (!row) return undefined;
    const hold = await this.#holdOf(row);
    this.#ifLive(toCaller(row, hold));
    return { ...row, expires_at: hold?.at ?? row.expires_at };
  }

  async #holdOf({ id, made_by }: Row): Promise<Hold | undefined> {
    return made_by === UNKNOWN_MAKER ? holdsAmong(await this.store.all(withOlderMakers({ id }))).get(id) : undefined;
  }

  #ifLive(caller: Caller): Caller {
    if (caller.revokedAt) throw badToken('was revoked');
    if (caller.expiresAt && Date.parse(caller.expiresAt) <= this.clock()) throw badToken('has expired');
    if (this.#isHeld(caller))
      throw badToken(
        `may have been made with one that has ended. If it is yours, run: zonegate token keep ${caller.id}`,
      );
    return caller;
  }

  #isHeld({ held }: Caller): boolean {
    return held !== undefined && Date.parse(held.from) <= this.clock();
  }
}

/** A token that is for every agent says so, since one that names none reaches none. */
function agentsOf({ scope, agent, agents }: TokenRequest): string | null {
  if (agents) return JSON.stringify(agents);
  return agent === undefined && (scope === 'admin' || scope === 'auditor') ? '["*"]' : null;
}

function toCaller(row: Row, hold?: Hold): Caller {
  return {
    id: row.id,
    scope: row.scope as Scope,
    agent: row.agent ?? undefined,
    agents: row.agents === null ? undefined : JSON.parse(row.agents),
    person: row.person === null ? undefined : JSON.parse(row.person),
    key: row.key ?? undefined,
    role: row.role ?? undefined,
    session: row.session ?? undefined,
    name: row.name ?? undefined,
    madeBy: row.made_by ?? undefined,
    held: hold && { from: toIso(hold.at), with: hold.maker },
    createdAt: toIso(row.created_at),
    expiresAt: optionalIso(row.expires_at),
    revokedAt: optionalIso(row.revoked_at),
  };
}
