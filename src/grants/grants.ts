import type { Verifier } from '../auth/verifier.js';
import type { AuditLog, ChainPlace, Change } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { giveConsent } from '../origins/consent.js';
import type { ApprovalInfo } from '../schema/explanation.js';
import { agentsOfGrant, GRANT_TYPE, type GrantClaims, type GrantInfo, grantClaimsSchema } from '../schema/grant.js';
import type { Caller } from '../schema/token.js';
import { ofAgents } from '../store/agents.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { Agents } from '../util/agents.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { type Clock, FOREVER, HOUR, SECOND, toIso } from '../util/time.js';
import { groupPrefixOf, refuseOldGroup } from './groups.js';
import { answerRequests, latestRequestOf } from './requests.js';
import { withdrawApproval } from './revocation.js';
import { agentsOf, changeOf, consentIn, findGrant, type GrantRow, getGrant, insertGrant } from './rows.js';
import { canonicalTerms } from './rules.js';

const LONGEST_APPROVAL = 24 * HOUR;

export interface Submission {
  /** The approval of a call that the grant remembers. Both are taken or neither, and it ends with the grant. */
  approval?: string | undefined;
  caller?: Caller | undefined;
}

/** Takes in and lists grants and approvals. */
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
    const stored = async ({ id }: GrantRow): Promise<GrantInfo> =>
      this.#describe(await getGrant(this.store, id, agents));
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

  async #verified(jwt: string, agents: Agents, caller: Caller | undefined, remembered?: GrantRow): Promise<GrantRow> {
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

  async #admission(row: GrantRow, place: ChainPlace): Promise<Change[]> {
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
    return [{ type: 'approval', fields: { grant }, writes }, ...(await withdrawApproval(this.store, latest, place))];
  }

  #describe(row: GrantRow): GrantInfo {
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

  #statusOf({ revoked_at, spent, live_until }: GrantRow, uses: number | undefined): GrantInfo['status'] {
    if (revoked_at !== null) return 'revoked';
    if (spent === uses) return 'spent';
    return live_until > this.clock() ? 'live' : 'expired';
  }
}

function refuseRevival(known: GrantRow, jwt: string): never[] {
  if (known.revoked_at !== null)
    throw new ZonegateError('conflict', `The grant ${known.id} was revoked. Sign a new one`);
  const claimsOf = (token: string): string | undefined => token.split('.')[1];
  if (claimsOf(known.jwt) !== claimsOf(jwt))
    throw new ZonegateError('conflict', `Another grant has the jti "${known.jti}"`);
  return [];
}
