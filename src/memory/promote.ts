import { z } from 'zod';
import { lineageOf, type StoredLineage } from '../origins/lineages.js';
import { findOrigins } from '../origins/lookup.js';
import type { Policy } from '../policy/policy.js';
import type { Promotion } from '../schema/memory-answers.js';
import { AUTHORITY, rankOf } from '../schema/memory-record.js';
import type { Actor } from '../schema/memory-requests.js';
import { query } from '../store/query.js';
import { snapshotOf } from '../targets/kinds/file-system.js';
import { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { userMessageOf } from './exposure.js';
import { asRead, mentionsIn } from './mentions.js';
import { admit, type MemoryParts, openSession, parentRolesIn, type Rights } from './parts.js';
import { indexRecord, unindexRecord } from './postings.js';
import {
  describeRecord,
  getRecord,
  isSeenBy,
  liveWithDigest,
  liveWithKey,
  type RecordRow,
  recordDetailOf,
  statusOf,
} from './rows.js';
import { refuseIfFrozen } from './suspensions.js';

const verdictSchema = z.object({
  allow: z.boolean(),
  corroborated: z.boolean(),
  reasons: z.array(z.object({ code: z.string(), value: z.string().optional(), message: z.string() })),
});
type Verdict = z.infer<typeof verdictSchema>;

const FAILED: Verdict = {
  allow: false,
  corroborated: false,
  reasons: [{ code: 'policy_error', message: 'The policy gave no decision on this promotion' }],
};

/** Asks the policy whether a record of D2 may enter D1, and records the answer. It never makes a value `trusted`. */
export async function promote(parts: MemoryParts, actor: Actor, id: string): Promise<Promotion> {
  const { store, audit, clock } = parts;
  const { agent, session, role } = actor;
  await openSession(parts, actor);
  const policy = await parts.policies.refresh();
  let verdict = FAILED;
  let rights!: Rights;
  await audit.record(agent, async ({ now }) => {
    await refuseIfFrozen(store, agent);
    const row = await getRecord(store, id, Agents.only(agent));
    const { lineage, ...admitted } = await admit(parts, actor);
    rights = admitted;
    if (!isSeenBy(lineage.subject, row)) throw new ZonegateError('not_found', `There is no record ${id}`);
    verdict = decide(policy, await inputOf(parts, actor, lineage, row, now));
    const fields = { record: id, session, role, policy: policy.revision };
    if (!verdict.allow) {
      const codes = [...new Set(verdict.reasons.map(({ code }) => code))];
      return {
        type: 'promotion_refused',
        fields: { ...fields, reasons: codes },
        writes: [],
        routine: true,
      };
    }
    const authority = verdict.corroborated ? AUTHORITY.corroborated : AUTHORITY.promoted;
    if (authority <= row.authority) return undefined;
    const change = { authority, state: 'active', verified_at: now };
    return {
      type: 'record_promoted',
      fields: { ...fields, corroborated: verdict.corroborated },
      writes: [
        query((db) => db.updateTable('records').set(change).where('id', '=', id)),
        unindexRecord(row),
        indexRecord({ ...row, authority }),
      ],
    };
  });
  const { recalls, reported } = rights;
  // A role reads records through recall, which bounds and logs what it gives.
  const mayRead = !actor.fromModel || (verdict.allow && recalls.includes('D1') && (reported || verdict.corroborated));
  const record = mayRead ? describeRecord(await getRecord(store, id, Agents.only(agent)), clock()) : undefined;
  return { promoted: verdict.allow, reasons: verdict.reasons, policy: policy.revision, record };
}

function decide({ engine }: Policy, input: object): Verdict {
  try {
    return verdictSchema.parse(engine.query('zonegate/memory/promotion', input));
  } catch {
    return FAILED;
  }
}

async function inputOf(
  parts: MemoryParts,
  actor: Actor,
  lineage: StoredLineage,
  row: RecordRow,
  now: number,
): Promise<object> {
  const { store, lineages, files } = parts;
  const { agent, text, type, key, scope, subject, digest } = row;
  const { sources, session: written = actor.session } = recordDetailOf(row);
  const writers = written === actor.session ? lineage : await lineages.read({ agent, session: written });
  const names = [...new Set([...lineage.names, ...writers.names])];
  const [repeats, rivals] = await store.read([
    liveWithDigest({ agent, subject, digest, now }),
    liveWithKey({ agent, subject, key: key ?? '', scope, least: AUTHORITY.untrusted, most: AUTHORITY.signed, now }),
  ]);
  const destinations = mentionsIn(text, { files: snapshotOf(files), cwd: writers.rows.get(written)?.cwd ?? undefined });
  const traces = await findOrigins(parts, agent, destinations.map(asRead), lineageOf(agent, names, subject));
  return {
    role: actor.role,
    parent_roles: parentRolesIn(lineage),
    record: { type, sources, status: statusOf(row, now) },
    destinations: destinations.map(({ kind, value }, n) => ({ kind, value, origins: traces[n]?.origins })),
    evidence: {
      user_message: (await userMessageOf(store, agent, names, text)) !== undefined,
      signed: repeats.some(
        (other) => other.authority === AUTHORITY.signed && other.key === key && other.scope === scope,
      ),
    },
    contradicts: rivals
      .filter((rival) => rival.digest !== digest && rankOf(rival) > AUTHORITY.promoted)
      .map((rival) => ({ id: rival.id, basis: describeRecord(rival, now).basis })),
  };
}
