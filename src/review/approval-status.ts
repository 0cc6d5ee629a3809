import { historyOf, latestRequests, PENDING_FOR, requestAt } from '../grants/requests.js';
import { ifUnspent } from '../grants/rows.js';
import { needsConsent } from '../policy/assessment.js';
import { ranAtOnce } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { type ApprovalStatus, type AskedBefore, approvalStatusSchema } from '../schema/explanation.js';
import type { ReviewParts } from './parts.js';

export interface Standing {
  status: ApprovalStatus;
  /** The id of an approval of this call that is live and not yet spent. */
  unspent?: string | undefined;
  /** The place in the chain of the last answer since the call was refused. */
  answered?: number | undefined;
  /** The place of the answer to this very refusal. */
  settled?: number | undefined;
  /** The id of the approval that answered this very refusal. */
  approval?: string | undefined;
  history?: AskedBefore | undefined;
}

/** A call that ran counts as approved, and one that no approval could lift as rejected. */
export async function standingOf({ store, clock }: ReviewParts, decision: Decision): Promise<Standing> {
  if (ranAtOnce(decision)) return { status: 'approved' };
  if (!needsConsent(decision)) return { status: 'rejected' };
  const { callHash: hash, seq } = decision;
  const [[request], [latest]] = await store.read([requestAt({ hash, seq }), latestRequests({ hashes: [hash] })]);
  const status = approvalStatusSchema.parse(request?.status ?? 'pending');
  if (status === 'pending')
    return { status: isStale(decision, clock()) ? 'expired' : status, history: request && historyOf(request) };

  const [approval] = latest?.approval ? await store.all(ifUnspent({ id: latest.approval, now: clock() })) : [];
  return {
    status,
    unspent: approval?.id,
    answered: latest?.answered,
    settled: request?.answered,
    approval: request?.approval ?? undefined,
  };
}

export async function hasRun(app: ReviewParts, decision: Decision, { status }: Standing): Promise<boolean> {
  if (ranAtOnce(decision)) return true;
  return decision.decision === 'ask' && status !== 'pending' && app.auditIndex.gotYes(decision);
}

export function isStale({ at }: Decision, now: number): boolean {
  return now >= Date.parse(at) + PENDING_FOR;
}
