import { DEPLOYMENT } from '../log/chain.js';
import type { Consent } from '../origins/consent.js';
import type { GrantClaims } from '../schema/grant.js';
import { type Query, statement } from '../store/query.js';
import { insertInto, selectBy } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { groupChange } from './groups.js';

export type GrantRow = Tables['grants'];

export const findGrant = selectBy('grants', 'id');

const byId = statement((db, p: { id: string }) =>
  db
    .selectFrom('grants')
    .selectAll()
    .where((where) => where.or([where('id', '=', p.id), where('jti', '=', p.id)])),
);

export const insertGrant = insertInto('grants', [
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

export const ifUnspent = statement((db, p: { id: string; now: number }) =>
  db
    .selectFrom('grants')
    .select(['id', 'agent', 'claims'])
    .where('id', '=', p.id)
    .where('spent', '=', 0)
    .where('live_until', '>', p.now),
);

export function changeOf({ id, agent }: Pick<GrantRow, 'id' | 'agent'>, write: Query): Query[] {
  return agent === DEPLOYMENT ? groupChange(id, write) : [write];
}

export function agentsOf({ agent, group_prefix }: GrantRow): Agents {
  return group_prefix === null ? Agents.only(agent) : Agents.matching([`${group_prefix}*`]);
}

export function consentIn(claims: string): Consent | undefined {
  const {
    sub: agent,
    session,
    tools: [tool],
    names: values,
  }: GrantClaims = JSON.parse(claims);
  return session && tool && values ? { agent, session, tool, values } : undefined;
}

export async function getGrant(store: Store, id: string, agents: Agents): Promise<GrantRow> {
  const rows = (await store.all(byId({ id }))).filter((row) => agents.overlaps(agentsOf(row)));
  const row = rows.find((candidate) => candidate.id === id) ?? (rows.length === 1 ? rows[0] : undefined);
  if (!row) throw new ZonegateError('not_found', `There is no grant ${id}`);
  return row;
}
