import type { App } from '../app.js';
import type { Decision } from '../audit/decision.js';
import { idAt } from '../audit/filter.js';
import type { Paging } from '../audit/queries.js';
import { isDecision } from '../audit/record.js';
import { ZonegateError } from '../errors.js';
import { answerRequests, latestRequestOf, needsConsent, PENDING_FOR } from '../grants/requests.js';
import { query } from '../store/query.js';
import { type QueueParts, standingOf } from './status.js';

/** The calls that wait for an answer, newest first. A call that was checked again and again is listed once. */
export async function pendingCalls(
  { store, auditQueries, clock }: QueueParts,
  agent: string | undefined,
  { before = '~', limit }: Paging,
): Promise<{ approvals: Decision[]; next?: string }> {
  const rows = await store.all(
    query((db) =>
      db
        .selectFrom('requests')
        .select('decision')
        .where('status', '=', 'pending')
        .where('decision', '>', idAt(clock() - PENDING_FOR + 1))
        .where('decision', '<', before)
        .$if(agent !== undefined, (select) => select.where('agent', '=', agent ?? ''))
        .orderBy('decision', 'desc')
        .limit(limit + 1),
    ),
  );
  const ids = rows.slice(0, limit).map(({ decision }) => decision);
  return {
    approvals: (await auditQueries.byIds(ids)).filter(isDecision),
    next: rows.length > limit ? ids.at(-1) : undefined,
  };
}

/**
 * Answers no, and takes back an approval that has not been used. It needs no signature, since it permits nothing.
 *
 * @param by The id of the caller's token.
 */
export async function reject(
  app: QueueParts & Pick<App, 'audit' | 'grants'>,
  decision: Decision,
  by: string,
): Promise<void> {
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
      ...(await app.grants.withdrawApproval(latest, place)),
      {
        type: 'rejection',
        fields: { answers: id, session, tool, callHash, by },
        writes: answerRequests(callHash, decision.seq, reply),
      },
    ];
  });
}
