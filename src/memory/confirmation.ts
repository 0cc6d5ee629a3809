import type { Confirmation } from '../schema/memory-answers.js';
import { AUTHORITY } from '../schema/memory-record.js';
import { statement } from '../store/query.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { FOREVER, toSeconds } from '../util/time.js';
import type { MemoryParts } from './parts.js';
import { describeRecord, disagree, getRecord, isUsersOwn, liveAt, selectRecords } from './rows.js';

const usersOwnWithKey = statement((db, p: { agent: string; key: string; now: number }) =>
  selectRecords(db).where('agent', '=', p.agent).where('key', '=', p.key).where(isUsersOwn).where(liveAt(p.now)),
);

/** The claims that sign a record as it stands, and the user's own records that it would then rise above. */
export async function confirmationOf({ store, clock }: MemoryParts, id: string, agents: Agents): Promise<Confirmation> {
  const now = clock();
  const row = await getRecord(store, id, agents);
  const { agent, text, type, key, scope, status } = describeRecord(row, now);
  if (!['active', 'candidate', 'quarantined'].includes(status))
    throw new ZonegateError('conflict', `The record ${id} is ${status}. To sign its text anew, use "zonegate trust"`);

  const own = key === undefined ? [] : await store.all(usersOwnWithKey({ agent, key, now }));
  // Of two things that they said, the user may sign either.
  const higher = own.some((other) => other.id === id)
    ? own.filter(({ authority }) => authority > Math.max(row.authority, AUTHORITY.corroborated))
    : own;
  const signed = { ...row, authority: AUTHORITY.signed };
  const exp = row.expires_at === FOREVER ? undefined : toSeconds(row.expires_at);
  return {
    claims: { sub: agent, text, type, key, scope, exp, source: 'user', destinations: [], replaces: [id] },
    outranks: higher.filter((other) => disagree(signed, other)).map((other) => describeRecord(other, now)),
  };
}
