import { answerRequests, historyOf, latestRequestOf, PENDING_FOR } from '../grants/requests.js';
import { withdrawApproval, withdrawSessionGrant } from '../grants/revocation.js';
import { needsConsent } from '../policy/assessment.js';
import { isDecision } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { WaitingCall } from '../schema/explanation.js';
import type { Caller } from '../schema/token.js';
import { ofAgents } from '../store/agents.js';
import { query } from '../store/query.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { idAt } from '../util/ids.js';
import { pageOf } from '../util/pages.js';
import { standingOf } from './approval-status.js';
import type { Paging } from './filter.js';
import type { ReviewParts } from './parts.js';

/** The calls that wait for an answer, newest first. A call that was checked again and again is listed once. */
export async function pendingCalls(
  { store, audit, clock }: ReviewParts,
  agents: Agents,
  { before = '~', limit }: Paging,
): Promise<{ approvals: WaitingCall[]; next?: string | undefined }> {
  const rows = await store.all(
    query((db) =>
      db
        .selectFrom('requests')
        .select(['decision', 'repeats', 'rejected_at'])
        .where('status', '=', 'pending')
        .where('decision', '>', idAt(clock() - PENDING_FOR + 1))
        .where('decision', '<', before)
        .where(ofAgents(agents))
        .orderBy('decision', 'desc')
        .limit(limit + 1),
    ),
  );
  const { items, next } = pageOf(rows, limit, ({ decision }) => decision);
  const histories = new Map(items.map((row) => [row.decision, historyOf(row)]));
  const decisions = (await audit.records([...histories.keys()])).filter(isDecision);
  return { approvals: decisions.map((decision) => ({ ...decision, repeats: 0, ...histories.get(decision.id) })), next };
}

/** Answers no, and takes back an approval that has not been used. It needs no signature, since it permits nothing. */
export async function reject(app: ReviewParts, decision: Decision, caller: Caller): Promise<void> {
  const { id, agent, session, tool, callHash } = decision;
  if (!needsConsent(decision)) throw new ZonegateError('conflict', `The call ${id} is not waiting for an answer`);
  await app.audit.record(agent, async (place) => {
    const { status, unspent } = await standingOf(app, decision);
    const latest = await latestRequestOf(app.store, agent, callHash);
    if (status === 'rejected' && latest?.rejected_at && latest.status === 'rejected') return undefined;
    if (status === 'approved' && !unspent) {
      throw new ZonegateError(
        'conflict',
        `The call ${id} was approved, and that approval has been used or has run out`,
      );
    }

    const reply = { status: 'rejected', answered: place.seq, approval: null, rejected_at: place.now } as const;
    return [
      ...(await withdrawApproval(app.store, latest, place)),
      ...(await withdrawSessionGrant(app.store, latest, place)),
      {
        type: 'rejection',
        fields: { answers: id, session, tool, callHash, by: caller.id, act: caller.person },
        writes: answerRequests(callHash, decision.seq, reply),
      },
    ];
  });
}
