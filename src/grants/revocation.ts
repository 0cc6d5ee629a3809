import type { AuditLog, ChainPlace, Change, OnClockSetBack } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { withdrawConsent } from '../origins/consent.js';
import { query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { endExpiredGroupGrants } from './groups.js';
import type { ConsentRequest } from './requests.js';
import { agentsOf, changeOf, consentIn, findGrant, type GrantRow, getGrant, ifUnspent, insertGrant } from './rows.js';

interface Parts {
  store: Store;
  audit: AuditLog;
}

const markRevoked = statement((db, p: ChainPlace & { id: string }) =>
  db.updateTable('grants').set({ revoked_at: p.now, live_until: 0, changed: p.seq }).where('id', '=', p.id),
);

function revocation(row: Pick<GrantRow, 'id' | 'agent' | 'claims'>, place: ChainPlace): Change {
  const { id, claims } = row;
  const consent = consentIn(claims);
  const writes = [...changeOf(row, markRevoked({ id, ...place })), ...(consent ? [withdrawConsent(consent, id)] : [])];
  return { type: 'grant_revoked', fields: { grant: { id } }, writes };
}

/** @param idOrJti The grant's id, or its `jti`. */
export async function revokeGrant({ store, audit }: Parts, idOrJti: string, agents: Agents): Promise<void> {
  const row = await getGrant(store, idOrJti, agents);
  const { id, agent: owner } = row;
  if (!agents.covers(agentsOf(row))) throw new ZonegateError('forbidden', `The grant ${id} is for other agents too`);
  await audit.record(owner, async (place) => {
    const ending = await store.all(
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
export async function grantRevocationsBy(
  store: Store,
  keyIds: string[],
  agent: string,
  place: ChainPlace,
): Promise<Change[]> {
  const signed = await store.all(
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
export async function withdrawApproval(
  store: Store,
  request: ConsentRequest | undefined,
  place: ChainPlace,
): Promise<Change[]> {
  const unspent = request?.approval ? await store.all(ifUnspent({ id: request.approval, now: place.now })) : [];
  return unspent.map((grant) => revocation(grant, place));
}

/** The change that revokes the grant for the session, if one came with a request's approval. */
export async function withdrawSessionGrant(
  store: Store,
  request: ConsentRequest | undefined,
  place: ChainPlace,
): Promise<Change[]> {
  const [approval] = await store.all(findGrant({ id: request?.approval ?? '' }));
  const grants = await store.all(findGrant({ id: approval?.ends_with ?? '' }));
  return grants
    .filter(({ claims, revoked_at }) => revoked_at === null && consentIn(claims))
    .map((grant) => revocation(grant, place));
}

/** Revokes a grant that another store holds, so that it cannot be posted to this one. */
export function revokeAbsent({ audit }: Parts, row: GrantRow): Promise<void> {
  return audit.record(row.agent, (place) => {
    const { writes, ...record } = revocation(row, place);
    return { ...record, writes: [insertGrant(row), ...writes] };
  });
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
