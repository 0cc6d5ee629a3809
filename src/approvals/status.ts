import { z } from 'zod';
import type { Decision } from '../audit/decision.js';
import type { AuditQueries } from '../audit/queries.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY } from '../time.js';
import { needsConsent, type Request, requestAt } from './requests.js';

export const statusSchema = z.enum(['pending', 'approved', 'rejected', 'expired']);
export type Status = z.infer<typeof statusSchema>;

/** How long a refused call waits for an answer. */
export const PENDING_FOR = DAY;

export interface QueueParts {
  store: Store;
  auditQueries: AuditQueries;
  clock: Clock;
}

export async function requestOf({ store, auditQueries }: QueueParts, decision: Decision): Promise<Request | undefined> {
  await auditQueries.index.catchUp(decision.agent);
  const [request] = await store.all(requestAt({ hash: decision.callHash, seq: decision.seq }));
  return request;
}

/** A call that ran counts as approved, and one that no approval could lift as rejected. */
export async function statusOf(parts: QueueParts, decision: Decision): Promise<Status> {
  if (decision.decision === 'allow' || !decision.enforced) return 'approved';
  if (!needsConsent(decision)) return 'rejected';
  const status = statusSchema.parse((await requestOf(parts, decision))?.status ?? 'pending');
  return status === 'pending' && parts.clock() >= Date.parse(decision.at) + PENDING_FOR ? 'expired' : status;
}
