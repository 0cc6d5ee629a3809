import { z } from 'zod';
import type { Decision } from '../audit/decision.js';
import type { AuditQueries } from '../audit/queries.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY } from '../time.js';
import { needsConsent, requestAt } from './requests.js';

export const statusSchema = z.enum(['pending', 'approved', 'rejected', 'expired']);
export type Status = z.infer<typeof statusSchema>;

/** How long a refused call waits for an answer. */
export const PENDING_FOR = DAY;

export interface QueueParts {
  store: Store;
  auditQueries: AuditQueries;
  clock: Clock;
}

export interface Standing {
  status: Status;
  /** The id of an approval of this call that is live and not yet spent. */
  unspent?: string | undefined;
}

const ifUnspent = statement((db, p: { id: string; now: number }) =>
  db.selectFrom('grants').select('id').where('id', '=', p.id).where('spent', '=', 0).where('live_until', '>', p.now),
);

/** A call that ran counts as approved, and one that no approval could lift as rejected. */
export async function standingOf({ store, auditQueries, clock }: QueueParts, decision: Decision): Promise<Standing> {
  if (decision.decision === 'allow' || !decision.enforced) return { status: 'approved' };
  if (!needsConsent(decision)) return { status: 'rejected' };
  await auditQueries.index.catchUp(decision.agent);
  const [request] = await store.all(requestAt({ hash: decision.callHash, seq: decision.seq }));
  const status = statusSchema.parse(request?.status ?? 'pending');
  if (status === 'pending') return { status: isStale(decision, clock()) ? 'expired' : status };
  const [approval] = request?.approval ? await store.all(ifUnspent({ id: request.approval, now: clock() })) : [];
  return { status, unspent: approval?.id };
}

export function isStale({ at }: Decision, now: number): boolean {
  return now >= Date.parse(at) + PENDING_FOR;
}
