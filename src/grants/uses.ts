import type { ChainPlace } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import type { GrantClaims } from '../schema/grant.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { CachedGrant } from './equivalent-grants.js';
import { spendGroupUses } from './groups.js';
import { findGrant } from './rows.js';

const spend = statement((db, p: { id: string; spent: number; liveUntil: number; seq: number }) =>
  db.updateTable('grants').set({ spent: p.spent, live_until: p.liveUntil, changed: p.seq }).where('id', '=', p.id),
);

/** @param lastRepeat Until then a grant with no use left still covers the repeats of the calls that spent it. */
export function spendUses(
  { id, uses, spent, liveUntil, isShared }: Pick<CachedGrant, 'id' | 'uses' | 'spent' | 'liveUntil' | 'isShared'>,
  count: number,
  lastRepeat: number,
  seq: number,
): Query[] {
  if (isShared) return spendGroupUses({ id, count, uses: uses ?? 0, lastRepeat });
  const isLast = spent + count === uses;
  return [spend({ id, spent: spent + count, liveUntil: isLast ? Math.min(liveUntil, lastRepeat) : liveUntil, seq })];
}

/** The writes that take one use from each of these grants that is live and has one left, and the ids of those that are used up. */
export async function spendOneOfEach(
  store: Store,
  ids: string[],
  { now, seq }: ChainPlace,
  lastRepeat: number,
): Promise<{ writes: Query[]; usedUp: string[] }> {
  const rows = ids.length > 0 ? await store.read(ids.map((id) => findGrant({ id }))) : [];
  const grants = rows.flat().map(({ id, agent, claims, spent, live_until: liveUntil }) => {
    const { uses }: GrantClaims = JSON.parse(claims);
    return { id, uses, spent, liveUntil, isShared: agent === DEPLOYMENT };
  });
  return {
    writes: grants
      .filter(({ uses, spent, liveUntil }) => spent !== uses && liveUntil > now)
      .flatMap((grant) => spendUses(grant, 1, lastRepeat, seq)),
    usedUp: grants.filter(({ uses, spent }) => spent === uses).map(({ id }) => id),
  };
}
