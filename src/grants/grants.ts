import type { Verifier } from '../auth/verifier.js';
import type { AuditLog, ChainPlace, Change, OnClockSetBack } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { type Consent, giveConsent, withdrawConsent } from '../origins/consent.js';
import type { ApprovalInfo } from '../schema/explanation.js';
import { agentsOfGrant, GRANT_TYPE, type GrantClaims, type GrantInfo, grantClaimsSchema } from '../schema/grant.js';
import type { Caller } from '../schema/token.js';
import { ofAgents } from '../store/agents.js';
import { type Query, query, statement } from '../store/query.js';
import { insertInto, selectBy } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { Agents } from '../util/agents.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { type Clock, FOREVER, HOUR, SECOND, toIso } from '../util/time.js';
import type { CachedGrant } from './equivalent-grants.js';
import { endExpiredGroupGrants, groupChange, groupPrefixOf, refuseOldGroup, spendGroupUses } from './groups.js';
import { answerRequests, type ConsentRequest, latestRequestOf } from './requests.js';
import { canonicalTerms } from './rules.js';

type Row = Tables['grants'];

const LONGEST_APPROVAL = 24 * HOUR;

const byId = statement((db, p: { id: string }) =>
  db
    .selectFrom('grants')
    .selectAll()
    .where((where) => where.or([where('id', '=', p.id), where('jti', '=', p.id)])),
);

const insertGrant = insertInto('grants', [
  'id',
  'agent',
  'issuer',
  'jti',
  'jwt',
  'claims',
  'spent',
  'live_until',
  'revoked_at',
  'changed',
  'ends_with',
  'group_prefix',
]);

const markRevoked = statement((db, p: ChainPlace & { id: string }) =>
  db.updateTable('grants').set({ revoked_at: p.now, live_until: 0, changed: p.seq }).where('id', '=', p.id),
);

const spend = statement((db, p: { id: string; spent: number; liveUntil: number; seq: number }) =>
  db.updateTable('grants').set({ spent: p.spent, live_until: p.liveUntil, changed: p.seq }).where('id', '=', p.id),
);

export const ifUnspent = statement((db, p: { id: string; now: number }) =>
  db
    .selectFrom('grants')
    .select(['id', 'agent', 'claims'])
    .where('id', '=', p.id)
    .where('spent', '=', 0)
    .where('live_until', '>', p.now),
);

/** @param lastRepeat Until then a grant with no use left still covers the repeats of the calls that spent it. */
export function spendUses(
  { id, uses, spent, liveUntil, isShared }: CachedGrant,
  count: number,
  lastRepeat: number,
  seq: number,
): Query[] {
  if (isShared) return spendGroupUses({ id, count, uses: uses ?? 0, lastRepeat });
  const isLast = spent + count === uses;
  return [spend({ id, spent: spent + count, liveUntil: isLast ? Math.min(liveUntil, lastRepeat) : liveUntil, seq })];
}

function changeOf({ id, agent }: Pick<Row, 'id' | 'agent'>, write: Query): Query[] {
  return agent === DEPLOYMENT ? groupChange(id, write) : [write];
}

function agentsOf({ agent, group_prefix }: Row): Agents {
  return group_prefix === null ? Agents.only(agent) : Agents.matching([`${group_prefix}*`]);
}

function revocation(row: Pick<Row, 'id' | 'agent' | 'claims'>, place: ChainPlace): Change {
  const { id, claims } = row;
  const consent = consentIn(claims);
  const writes = [...changeOf(row, markRevoked({ id, ...place })), ...(consent ? [withdrawConsent(consent, id)] : [])];
  return { type: 'grant_revoked', fields: { grant: { id } }, writes };
}

function consentIn(claims: string): Consent | undefined {
  const {
    sub: agent,
    session,
    tools: [tool],
    names: values,
  }: GrantClaims = JSON.parse(claims);
  return session && tool && values ? { agent, session, tool, values } : undefined;
}

const endExpired = statement((db, p: { agent: string; latest: number; seq: number }) =>
  db
    .updateTable('grants')
    .set({ live_until: 0, changed: p.seq })
    .where('agent', '=', p.agent)
    .where('live_until', '>', 0)
    .where('live_until', '<=', p.latest),
);

/** Ends for good the grants that had expired by the `latest` time on record, so that no clock can revive them. */
export const endExpiredGrants: OnClockSetBack = (chain) => [
  ...(chain.agent === DEPLOYMENT ? [] : [endExpired(chain)]),
  ...endExpiredGroupGrants(chain),
];

export interface Submission {
  /** The approval of a call that the grant remembers. Both are taken or neither, and it ends with the grant. */
  approval?: string | undefined;
  caller?: Caller | undefined;
}

/** Takes in, lists and revokes grants and approvals. */
export class Grants {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
    private readonly files: FileSystem,
    private readonly clock: Clock,
  ) {}

  /** Posting a grant again changes nothing. */
  async submit(
    jwt: string,
    agents: Agents,
    { approval: approvalJwt, caller }: Submission = {},
  ): Promise<GrantInfo & { approval?: GrantInfo }> {
    const grant = await this.#verified(jwt, agents, caller);
    const approval =
      approvalJwt === undefined
        ? undefined
        : await this.#verified(approvalJwt, Agents.only(grant.agent), caller, grant);

    await this.audit.record(grant.agent, async (place) => [
      ...(await this.#admission(grant, place)),
      ...(approval ? await this.#admission(approval, place) : []),
    ]);
    const stored = async ({ id }: Row): Promise<GrantInfo> => this.#describe(await this.#find(id, agents));
    return { ...(await stored(grant)), ...(approval && { approval: await stored(approval) }) };
  }

  /** @param all Also those that are spent, expired or revoked. */
  async list({ agents, all }: { agents: Agents; all?: boolean }): Promise<GrantInfo[]> {
    const rows = await this.store.all(
      query((db) =>
        db
          .selectFrom('grants')
          .selectAll()
          .where(({ eb, or }) => or([ofAgents(agents), eb('agent', '=', DEPLOYMENT)]))
          .$if(!all, (select) => select.where('live_until', '>', this.clock())),
      ),
    );
    return rows
      .filter((row) => agents.overlaps(agentsOf(row)))
      .map((row) => this.#describe(row))
      .filter(({ status }) => all || status === 'live')
      .sort((a, b) => (a.issuedAt < b.issuedAt ? -1 : 1));
  }

  /** Whether an approval still waits to be used, and which grant came with it. */
  async fateOf(id: string): Promise<ApprovalInfo | undefined> {
    const [row] = await this.store.all(findGrant({ id }));
    if (!row) return undefined;
    const { status, expiresAt } = this.#describe(row);
    return { status, expiresAt, grant: row.ends_with ?? undefined };
  }

  /** @param idOrJti The grant's id, or its `jti`. */
  async revoke(idOrJti: string, agents: Agents): Promise<void> {
    const row = await this.#find(idOrJti, agents);
    const { id, agent: owner } = row;
    if (!agents.covers(agentsOf(row))) throw new ZonegateError('forbidden', `The grant ${id} is for other agents too`);
    await this.audit.record(owner, async (place) => {
      const ending = await this.store.all(
        query((db) =>
          db
            .selectFrom('grants')
            .select(['id', 'agent', 'claims'])
            .where('agent', '=', owner)
            .where('revoked_at', 'is', null)
            .where((where) => where('id', '=', id).or(where.and({ ends_with: id, spent: 0 }))),
        ),
      );
      return ending.map((grant) => revocation(grant, place));
    });
  }

  /** The changes that revoke all that some keys signed for an agent. */
  async revocationsBy(keyIds: string[], agent: string, place: ChainPlace): Promise<Change[]> {
    const signed = await this.store.all(
      query((db) =>
        db
          .selectFrom('grants')
          .select(['id', 'agent', 'claims'])
          .where('agent', '=', agent)
          .where('issuer', 'in', keyIds)
          .where('revoked_at', 'is', null),
      ),
    );
    return signed.map((grant) => revocation(grant, place));
  }

  /** The change that revokes a request's approval, if it has one that is not spent. */
  async withdrawApproval(request: ConsentRequest | undefined, place: ChainPlace): Promise<Change[]> {
    const unspent = request?.approval ? await this.store.all(ifUnspent({ id: request.approval, now: place.now })) : [];
    return unspent.map((grant) => revocation(grant, place));
  }

  /** The change that revokes the grant for the session, if one came with a request's approval. */
  async withdrawSessionGrant(request: ConsentRequest | undefined, place: ChainPlace): Promise<Change[]> {
    const [approval] = await this.store.all(findGrant({ id: request?.approval ?? '' }));
    const grants = await this.store.all(findGrant({ id: approval?.ends_with ?? '' }));
    return grants
      .filter(({ claims, revoked_at }) => revoked_at === null && consentIn(claims))
      .map((grant) => revocation(grant, place));
  }

  /** Revokes a grant that another store holds, so that it cannot be posted to this one. */
  revokeAbsent(row: Row): Promise<void> {
    return this.audit.record(row.agent, (place) => {
      const { writes, ...record } = revocation(row, place);
      return { ...record, writes: [insertGrant(row), ...writes] };
    });
  }

  async #verified(jwt: string, agents: Agents, caller: Caller | undefined, remembered?: Row): Promise<Row> {
    const signed = await this.verifier.verify(jwt, GRANT_TYPE, grantClaimsSchema, caller);
    const claims = canonicalTerms(signed, { files: this.files });
    const { iss, jti, sub, exp, approves, remembers } = claims;
    const group_prefix = groupPrefixOf(claims);
    if (!agents.covers(agentsOfGrant(claims))) {
      throw new ZonegateError(
        'forbidden',
        `The grant is for the ${group_prefix === null ? 'agent' : 'group'} "${sub}"`,
      );
    }
    if (approves && exp * SECOND > this.clock() + LONGEST_APPROVAL) {
      throw new ZonegateError('invalid_grant', 'exp: an approval lasts at most 24 hours');
    }
    if (remembered && !approves) throw new ZonegateError('invalid_grant', 'approval: it approves no call');
    const moved = remembers && signed.allow.find(({ match }, index) => match !== claims.allow[index]?.match);
    if (moved) throw new ZonegateError('conflict', `${moved.match} now leads to another place than was shown`);

    return {
      id: sha256(`${iss}\n${jti}`).slice(0, 20),
      agent: group_prefix === null ? sub : DEPLOYMENT,
      group_prefix,
      issuer: iss,
      jti,
      jwt: jwt.trim(),
      claims: JSON.stringify(claims),
      spent: 0,
      live_until: Math.min(exp * SECOND, remembered?.live_until ?? FOREVER),
      revoked_at: null,
      changed: 0,
      ends_with: remembered?.id ?? null,
    };
  }

  async #admission(row: Row, place: ChainPlace): Promise<Change[]> {
    const [known] = await this.store.all(findGrant(row));
    if (known) return refuseRevival(known, row.jwt);
    if (row.group_prefix !== null) await refuseOldGroup(this.store, JSON.parse(row.claims));

    const grant = this.#describe(row);
    const writes = [
      await this.verifier.acceptSignature(row.issuer),
      ...changeOf(row, insertGrant({ ...row, changed: place.seq })),
    ];
    const consent = consentIn(row.claims);
    if (consent) writes.push(...giveConsent(consent, row.live_until, row.id));
    if (!grant.approves) return [{ type: 'grant', fields: { grant }, writes }];

    const { call, decision, follows } = grant.approves;
    const [shown] = await this.store.all(
      query((db) => db.selectFrom('audit').select('seq').where('id', '=', decision)),
    );
    const latest = await latestRequestOf(this.store, row.agent, call);
    if (latest?.answered && latest.answered >= (shown?.seq ?? 0) && latest.answered !== follows) {
      const answer = latest.rejected_at === null ? 'answered' : 'rejected';
      throw new ZonegateError('conflict', `The call ${decision} was ${answer} after it was shown. Look at it again`);
    }
    const reply = { status: 'approved', answered: place.seq, approval: row.id, rejected_at: null } as const;
    if (latest) writes.push(...answerRequests(call, shown?.seq ?? place.seq, reply));
    return [{ type: 'approval', fields: { grant }, writes }, ...(await this.withdrawApproval(latest, place))];
  }

  async #find(id: string, agents: Agents): Promise<Row> {
    const rows = (await this.store.all(byId({ id }))).filter((row) => agents.overlaps(agentsOf(row)));
    const row = rows.find((candidate) => candidate.id === id) ?? (rows.length === 1 ? rows[0] : undefined);
    if (!row) throw new ZonegateError('not_found', `There is no grant ${id}`);
    return row;
  }

  #describe(row: Row): GrantInfo {
    const { sub, act, tools, allow, session, uses, unattended, names, approves, iat, exp }: GrantClaims = JSON.parse(
      row.claims,
    );
    const { id, issuer, spent } = row;
    const times = { issuedAt: toIso(iat * SECOND), expiresAt: toIso(exp * SECOND) };
    return {
      id,
      agent: sub,
      group: row.group_prefix !== null || undefined,
      issuer,
      act,
      status: this.#statusOf(row, uses),
      tools,
      allow,
      session,
      uses,
      unattended,
      names,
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

function refuseRevival(known: Row, jwt: string): never[] {
  if (known.revoked_at !== null)
    throw new ZonegateError('conflict', `The grant ${known.id} was revoked. Sign a new one`);
  const claimsOf = (token: string): string | undefined => token.split('.')[1];
  if (claimsOf(known.jwt) !== claimsOf(jwt))
    throw new ZonegateError('conflict', `Another grant has the jti "${known.jti}"`);
  return [];
}

export const findGrant = selectBy('grants', 'id');
