import { type RawBuilder, sql } from 'kysely';
import { DEPLOYMENT } from '../log/chain.js';
import { type GrantClaims, isForGroup } from '../schema/grant.js';
import { agentPatternSchema } from '../schema/name.js';
import { mustChange, type Query, statement } from '../store/query.js';
import { settingOf } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { ZonegateError } from '../util/errors.js';

// No one agent's chain can order the changes to a grant for a group, so a counter does. Each change raises it first,
// and so holds its row until the commit. A cache that has seen one number has therefore seen all below it.

const GROUPS_SINCE = 'groups_since';

const CHANGES = sql<number>`(select "count" from group_changes)`;

/** The condition that a grant's group holds `agent`. */
export function isInGroup(agent: string): RawBuilder<boolean> {
  return sql`substr(cast(${agent} as text), 1, length(group_prefix)) = group_prefix`;
}

const countChange = statement((db, _: object) =>
  db.updateTable('group_changes').set((row) => ({ count: row('count', '+', 1) })),
);

const markChanged = statement((db, p: { id: string }) =>
  db.updateTable('grants').set({ changed: CHANGES }).where('id', '=', p.id),
);

/** A write to a group's grant, in the form that every cache notices. */
export function groupChange(id: string, write: Query): Query[] {
  return [countChange({}), write, markChanged({ id })];
}

const spend = statement((db, p: { id: string; count: number; uses: number; lastRepeat: number }) =>
  db
    .updateTable('grants')
    .set({
      spent: sql`spent + ${p.count}`,
      live_until: sql`case when spent + ${p.count} = ${p.uses} and live_until > ${p.lastRepeat} then ${p.lastRepeat} else live_until end`,
    })
    .where('id', '=', p.id)
    .where(sql<number>`spent + ${p.count}`, '<=', p.uses)
    .where('live_until', '>', 0),
);

/** It is a `Conflict` if other agents have taken the last uses meanwhile, or the grant was revoked. */
export function spendGroupUses(spending: Parameters<typeof spend>[0]): Query[] {
  return groupChange(spending.id, mustChange(spend(spending)));
}

interface Chain {
  agent: string;
  latest: number;
}

const hasExpired = ({ agent, latest }: Chain) =>
  sql<boolean>`agent = ${DEPLOYMENT} and live_until > 0 and live_until <= ${latest} and ${isInGroup(agent)}`;

const countIfExpired = statement((db, p: Chain) =>
  db
    .updateTable('group_changes')
    .set((row) => ({ count: row('count', '+', 1) }))
    .where(({ exists }) => exists(db.selectFrom('grants').select('id').where(hasExpired(p)))),
);

const endExpired = statement((db, p: Chain) =>
  db.updateTable('grants').set({ live_until: 0, changed: CHANGES }).where(hasExpired(p)),
);

export function endExpiredGroupGrants(chain: Chain): Query[] {
  return [countIfExpired(chain), endExpired(chain)];
}

/** What the names of a grant's agents start with, or null if it is for one agent. */
export function groupPrefixOf(claims: GrantClaims): string | null {
  const { sub, approves, remembers, names } = claims;
  if (!approves && !remembers && !agentPatternSchema.safeParse(sub).success) {
    throw new ZonegateError('invalid_grant', 'sub: a "*" may stand only at the end');
  }
  if (!isForGroup(claims)) return null;
  if (names) throw new ZonegateError('invalid_grant', 'names: they hold in one session, so they cannot be for a group');
  return sub.slice(0, -1);
}

/** Refuses a group that was signed while a star was just a letter of a name. */
export async function refuseOldGroup(store: Store, { iat }: GrantClaims): Promise<void> {
  if (iat < Number((await settingOf(store, GROUPS_SINCE)) ?? 0)) {
    throw new ZonegateError('invalid_grant', 'sub: it was signed before this store knew groups. Sign it again');
  }
}
