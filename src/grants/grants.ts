import type { AuditLog } from '../audit/log.js';
import { sha256 } from '../digest.js';
import { ZonegateError } from '../errors.js';
import type { Verifier } from '../signing/verifier.js';
import { query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { FileSystem } from '../targets/file-system.js';
import { type Clock, HOUR, SECOND, toIso } from '../time.js';
import { GRANT_TYPE, type GrantClaims, type GrantInfo, grantClaimsSchema } from './claims.js';
import { canonicalRules } from './rules.js';

type Row = Tables['grants'];

const LONGEST_APPROVAL = 24 * HOUR;

const byId = statement((db, p: { id: string }) =>
  db
    .selectFrom('grants')
    .selectAll()
    .where((where) => where.or([where('id', '=', p.id), where('jti', '=', p.id)])),
);

const insertGrant = statement((db, { id, agent, issuer, jti, jwt, claims, spent, live_until, changed }: Row) =>
  db.insertInto('grants').values({ id, agent, issuer, jti, jwt, claims, spent, live_until, changed }),
);

/** Ends for good the grants that had expired by the `latest` time on record, so that no clock can revive them. */
export const endExpiredGrants = statement((db, p: { agent: string; latest: number; seq: number }) =>
  db
    .updateTable('grants')
    .set({ live_until: 0, changed: p.seq })
    .where('agent', '=', p.agent)
    .where('live_until', '>', 0)
    .where('live_until', '<=', p.latest),
);

/** Takes in, lists and revokes grants and approvals. Where an `agent` is given, no other's are seen. */
export class Grants {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
    private readonly files: FileSystem,
    private readonly clock: Clock,
  ) {}

  /** Posting a grant again changes nothing. */
  async submit(jwt: string, agent?: string): Promise<GrantInfo> {
    const signed = await this.verifier.verify(jwt, GRANT_TYPE, grantClaimsSchema);
    const claims = { ...signed, allow: canonicalRules(signed.allow, { files: this.files }) };
    const { iss, jti, sub, exp, approves } = claims;
    if (agent !== undefined && sub !== agent)
      throw new ZonegateError('forbidden', `The grant is for the agent "${sub}"`);
    if (approves && exp * SECOND > this.clock() + LONGEST_APPROVAL) {
      throw new ZonegateError('invalid_grant', 'exp: an approval lasts at most 24 hours');
    }
    const id = sha256(`${iss}\n${jti}`).slice(0, 20);
    await this.audit.record(sub, async ({ seq }) => {
      const [known] = await this.store.all(byId({ id }));
      if (known) return refuseRevival(known, jwt);
      const stored = { id, agent: sub, issuer: iss, jti, jwt: jwt.trim(), claims: JSON.stringify(claims) };
      const row = { ...stored, spent: 0, live_until: exp * SECOND, revoked_at: null, changed: seq };
      const fields = { grant: this.#describe(row) };
      return { type: approves ? 'approval' : 'grant', fields, writes: [insertGrant(row)] };
    });
    return this.#describe(await this.#find(id));
  }

  /** @param all Also those that are spent, expired or revoked. */
  async list({ agent, all }: { agent?: string; all?: boolean }): Promise<GrantInfo[]> {
    const rows = await this.store.all(
      query((db) =>
        db
          .selectFrom('grants')
          .selectAll()
          .$if(agent !== undefined, (select) => select.where('agent', '=', agent ?? ''))
          .$if(!all, (select) => select.where('live_until', '>', this.clock())),
      ),
    );
    return rows
      .map((row) => this.#describe(row))
      .filter(({ status }) => all || status === 'live')
      .sort((a, b) => (a.issuedAt < b.issuedAt ? -1 : 1));
  }

  /** @param idOrJti The grant's id, or its `jti`. */
  async revoke(idOrJti: string, agent?: string): Promise<void> {
    const { id, agent: owner } = await this.#find(idOrJti, agent);
    await this.audit.record(owner, async ({ seq, now }) => {
      if ((await this.#find(id)).revoked_at !== null) return undefined;
      const ended = { revoked_at: now, live_until: 0, changed: seq };
      const writes = [query((db) => db.updateTable('grants').set(ended).where('id', '=', id))];
      return { type: 'grant_revoked', fields: { grant: { id } }, writes };
    });
  }

  async revokeSignedBy(keyId: string): Promise<void> {
    for (const { id, issuer } of await this.list({ all: true })) if (issuer === keyId) await this.revoke(id);
  }

  async #find(id: string, agent?: string): Promise<Row> {
    const rows = (await this.store.all(byId({ id }))).filter((row) => agent === undefined || row.agent === agent);
    const row = rows.find((candidate) => candidate.id === id) ?? (rows.length === 1 ? rows[0] : undefined);
    if (!row) throw new ZonegateError('not_found', `There is no grant ${id}`);
    return row;
  }

  #describe(row: Row): GrantInfo {
    const { tools, allow, session, uses, approves, iat, exp }: GrantClaims = JSON.parse(row.claims);
    const { id, agent, issuer, spent } = row;
    const times = { issuedAt: toIso(iat * SECOND), expiresAt: toIso(exp * SECOND) };
    return {
      id,
      agent,
      issuer,
      status: this.#statusOf(row, uses),
      tools,
      allow,
      session,
      uses,
      spent,
      ...times,
      approves,
    };
  }

  #statusOf({ revoked_at, spent, live_until }: Row, uses: number | undefined): GrantInfo['status'] {
    if (revoked_at !== null) return 'revoked';
    if (spent === uses) return 'spent';
    return live_until > this.clock() ? 'live' : 'expired';
  }
}

function refuseRevival(known: Row, jwt: string): undefined {
  if (known.revoked_at !== null)
    throw new ZonegateError('conflict', `The grant ${known.id} was revoked. Sign a new one`);
  const claimsOf = (token: string): string | undefined => token.split('.')[1];
  if (claimsOf(known.jwt) !== claimsOf(jwt))
    throw new ZonegateError('conflict', `Another grant has the jti "${known.jti}"`);
  return undefined;
}
