import { answerRequests, type ConsentRequest, isRejected, latestRequestOf } from '../grants/requests.js';
import { withdrawApproval } from '../grants/revocation.js';
import { findGrant } from '../grants/rows.js';
import { spendOneOfEach } from '../grants/uses.js';
import type { AuditLog, ChainPlace, Change } from '../log/audit-log.js';
import { findProgress, saveProgress } from '../origins/calls.js';
import { giveHostConsent } from '../origins/consent.js';
import type { Lineages } from '../origins/lineages.js';
import {
  isSpent,
  noteShown,
  noteTools,
  placeName,
  SESSION_MEMORY,
  spendUse,
  stateOf,
} from '../origins/session-state.js';
import { type StateChange, sessionWrites } from '../origins/sessions.js';
import { recordUses } from '../origins/uses.js';
import type { Decision } from '../schema/decision.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { ZonegateError } from '../util/errors.js';
import { advance, REPEAT_WINDOW } from './running-calls.js';
import { Tally } from './tallies.js';

export interface AnswerParts {
  store: Store;
  audit: AuditLog;
  lineages: Lineages;
}

/**
 * What came of a host's own prompt: the user said `yes` or `no`, the call has `run` already, or the prompt
 * was `dropped` with no answer.
 */
export type PromptOutcome = 'yes' | 'no' | 'ran' | 'dropped';

/**
 * The writes that treat a refused call as one that runs, so that it is counted and its result counts.
 *
 * @param hasRun It is too late to refuse it for a limit or a grant that came or was spent while the prompt was open.
 */
export async function letThrough(
  { store, lineages }: AnswerParts,
  decision: Decision,
  place: ChainPlace,
  hasRun: boolean,
): Promise<Query[]> {
  const { id, agent, session, subject = '', call, tool, callHash: hash, targets, owes = [] } = decision;
  const { now } = place;
  const [[earlier], [counted]] = await store.read([findProgress(decision), Tally.query(agent, tool, now)]);
  if (earlier?.hash === hash && earlier.state === 'allowed') return [];

  const { writes: spending, usedUp } = await spendOneOfEach(store, owes, place, now + REPEAT_WINDOW);
  if (!hasRun && usedUp.length > 0)
    throw new ZonegateError('conflict', `The grant ${usedUp[0]} was used up while the prompt for ${id} was open`);
  const tally = new Tally(counted);
  tally.added++;
  // If the id has since gone to another call, a result under it could be either's.
  const progress =
    earlier && earlier.hash !== hash
      ? { ...earlier, running: earlier.running + 1, shared: 1 }
      : advance(earlier, { hash, state: 'allowed', at: now, paid: owes.join(' ') });
  const lineage = await lineages.read(decision);
  const limits = lineage.names.flatMap((name) => stateOf(lineage.rows.get(name)).limits ?? []);
  const inLineage: StateChange = (state) => {
    if (!hasRun && (state.limits?.some(isSpent) || limits.length > (decision.limits?.length ?? 0)))
      throw new ZonegateError(
        'conflict',
        `The session's limits changed or ran out while the prompt for ${id} was open`,
      );
    spendUse(state);
    for (const target of targets) if (target.shows) noteShown(state, placeName(target));
  };
  const run: StateChange = (state) => {
    inLineage(state);
    noteTools(state, [tool]);
  };
  return [
    saveProgress({ agent, session, call, ...progress }),
    ...spending,
    ...tally.writes(agent, tool, now),
    ...recordUses({ agent, subject }, targets),
    ...sessionWrites({ agent, session }, lineage.rows, run, inLineage),
  ];
}

/** Records what came of a host's own prompt. It is the host's word: like a message of the user's it names and requests, but grants nothing. */
export function recordHostAnswer(parts: AnswerParts, decision: Decision, outcome: PromptOutcome): Promise<void> {
  return parts.audit.record(decision.agent, (place) => hostAnswer(parts, decision, outcome, place));
}

export async function hostAnswer(
  parts: AnswerParts,
  decision: Decision,
  outcome: PromptOutcome,
  place: ChainPlace,
): Promise<[Change, ...Change[]]> {
  const { store } = parts;
  const { id, agent, seq, session, tool, callHash } = decision;
  if (decision.decision !== 'ask') {
    throw new ZonegateError('conflict', `A host may prompt only for "ask", and ${id} is "${decision.decision}"`);
  }
  const latest = await latestRequestOf(store, agent, callHash);
  const isAnswered = latest !== undefined && latest.answered >= seq;
  const overtaken = outcome === 'yes' && isAnswered && (await whatOvertook(store, decision, latest, place.now));
  if (overtaken) throw new ZonegateError('conflict', `The call ${id} ${overtaken} while the prompt was open`);

  const approved = outcome === 'yes' || outcome === 'ran';
  const record = { type: 'host_answer', fields: { answers: id, session, tool, callHash, approved } };
  // The user may have left the prompt in order to answer in the queue.
  if (outcome === 'dropped' && (isAnswered || latest?.rejected_at)) return [{ ...record, writes: [] }];

  const writes = answerRequests(callHash, seq, {
    status: approved ? 'approved' : 'rejected',
    answered: place.seq,
    approval: null,
    rejected_at: outcome === 'no' ? place.now : null,
  });
  if (approved)
    writes.push(
      ...(await letThrough(parts, decision, place, outcome === 'ran')),
      ...giveHostConsent(decision, place.now + SESSION_MEMORY),
    );
  return [{ ...record, writes }, ...(await withdrawApproval(store, latest, place))];
}

/** Why a yes to a call that has had an answer must not run it. Two calls that are alike may each get a yes. */
async function whatOvertook(
  store: Store,
  decision: Decision,
  latest: ConsentRequest,
  now: number,
): Promise<string | undefined> {
  if (isRejected(latest, now)) return 'was rejected';
  const [[call], [approval]] = await store.read([findProgress(decision), findGrant({ id: latest.approval ?? '' })]);
  return !call || approval?.spent ? 'has run' : undefined;
}
