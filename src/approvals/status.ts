import { z } from 'zod';
import type { Decision } from '../audit/decision.js';
import type { AuditQueries } from '../audit/queries.js';
import { ifUnspent } from '../grants/grants.js';
import { latestRequests, needsConsent, PENDING_FOR, requestAt } from '../grants/requests.js';
import type { Store } from '../store/store.js';
import type { Clock } from '../time.js';

export const statusSchema = z.enum(['pending', 'approved', 'rejected', 'expired']);
export type Status = z.infer<typeof statusSchema>;

export interface QueueParts {
  store: Store;
  auditQueries: AuditQueries;
  clock: Clock;
}

export interface Standing {
  status: Status;
  /** The id of an approval of this call that is live and not yet spent. */
  unspent?: string | undefined;
  /** The place in the chain of the last answer since the call was refused. */
  answered?: number | undefined;
}

/** A call that ran counts as approved, and one that no approval could lift as rejected. */
export async function standingOf({ store, clock }: QueueParts, decision: Decision): Promise<Standing> {
  if (decision.decision === 'allow' || !decision.enforced) return { status: 'approved' };
  if (!needsConsent(decision)) return { status: 'rejected' };
  const { callHash: hash, seq } = decision;
  const [[request], [latest]] = await store.read([requestAt({ hash, seq }), latestRequests({ hashes: [hash] })]);
  const status = statusSchema.parse(request?.status ?? 'pending');
  if (status === 'pending') return { status: isStale(decision, clock()) ? 'expired' : status };

  const [approval] = latest?.approval ? await store.all(ifUnspent({ id: latest.approval, now: clock() })) : [];
  return { status, unspent: approval?.id, answered: latest?.answered };
}

export function isStale({ at }: Decision, now: number): boolean {
  return now >= Date.parse(at) + PENDING_FOR;
}
