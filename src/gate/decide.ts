import { isRejected } from '../grants/requests.js';
import type { CallProgress } from '../origins/calls.js';
import type { Policy } from '../policy/policy.js';
import { connectingTool } from '../schema/sandbox.js';
import type { Verdict } from '../schema/verdict.js';
import { newId } from '../util/ids.js';
import { entryOf } from '../util/maps.js';
import type { Call } from './call.js';
import { outgrowsSandbox } from './confinement.js';
import { type PreparedInput, prepareInput } from './input.js';
import { callKey, type Facts } from './load.js';
import { advance, repeats, spentUsesOf } from './running-calls.js';
import { SessionChanges } from './session-changes.js';
import { sessionInputOf } from './session-input.js';
import { Tally } from './tallies.js';
import type { EvaluateCall } from './worker/slow-rules.js';

export interface DecidedCall extends PreparedInput {
  id: string;
  call: Call;
  verdict: Verdict;
  progress: CallProgress;
  isRepeat: boolean;
  spent: string[];
}

/** A batch, decided but not yet committed. */
export interface DecidedBatch {
  decisions: DecidedCall[];
  /** Uses by grant id. */
  spending: Map<string, number>;
  tallies: Map<string, Tally>;
  sessions: SessionChanges;
}

function toRunOutside(call: Call): Call {
  if (call.leaving.length === 0) return call;
  const targets = call.targets.map((each) =>
    call.leaving.includes(each.target) ? { ...each, target: { ...each.target, leaves_sandbox: true as const } } : each,
  );
  return { ...call, targets };
}

/** Decides the calls in order, each seeing what those before it spent. It changes nothing. */
export function decide(calls: Call[], facts: Facts, policy: Policy, evaluate: EvaluateCall): DecidedBatch {
  const { now, head, grantCache } = facts;
  const batch: DecidedBatch = {
    decisions: [],
    spending: new Map(),
    tallies: new Map(),
    sessions: new SessionChanges(facts),
  };
  const progressById = new Map(facts.earlier);
  const time = policy.timeAt(now);

  for (const call of calls) {
    const { hash, request } = call;
    const earlier = request.call ? progressById.get(callKey(call)) : undefined;
    const repeated = repeats(earlier, hash, now) ? earlier : undefined;
    const spentUses = repeated ? spentUsesOf(repeated) : [];
    const tally = entryOf(batch.tallies, request.tool, () => new Tally(facts.tallies.get(request.tool)));

    // If the clock was set back, the time of the last record counts, so that an expired grant stays expired.
    const useState = {
      now: Math.max(now, head.at),
      spending: batch.spending,
      spentUses: spentUses.flatMap((grant) => grantCache.find(grant) ?? []),
    };
    const isCounted = !repeated && connectingTool(request.tool) === undefined;
    batch.sessions.noteFacts(call);
    const context = {
      time,
      ofSession: sessionInputOf(call, batch.sessions.statesOf(call), isCounted),
      counts: tally.counts(now, repeated?.at),
      rejected: [hash, ...call.hashesAbove].some((each) => isRejected(facts.requests.get(each), now)) || undefined,
    };
    const confined =
      call.confinedTargets &&
      !context.ofSession.limits?.some(({ rules }) => rules) &&
      prepareInput({ ...call, targets: call.confinedTargets }, facts, useState, context);
    // An approval would hide what the sandbox cannot do.
    const unapproved = confined && evaluate({ ...confined.input, approvals: [] }, request);
    const fitsSandbox = unapproved && !outgrowsSandbox(confined.input, unapproved, policy);
    const { input, found, expiredFor } = fitsSandbox
      ? confined
      : prepareInput(toRunOutside(call), facts, useState, context);
    const verdict = fitsSandbox && input.approvals.length === 0 ? unapproved : evaluate(input, request);

    const isAllowed = verdict.outcome === 'allow';
    const spent = isAllowed ? verdict.spend.filter((grant) => !spentUses.includes(grant)) : [];
    for (const grant of spent) batch.spending.set(grant, (batch.spending.get(grant) ?? 0) + 1);
    if (isAllowed && !repeated) tally.added++;

    const state = isAllowed ? 'allowed' : verdict.enforced ? 'refused' : 'observed';
    batch.sessions.note(call, state !== 'refused', state !== 'refused' && isCounted);
    // A repeat may run too, and one that is refused does not undo the first.
    const progress =
      repeated && state === 'refused'
        ? repeated
        : advance(earlier, {
            hash,
            state: repeated?.state ?? state,
            at: repeated?.at ?? now,
            paid: [...spentUses, ...spent].join(' '),
          });
    if (request.call) progressById.set(callKey(call), progress);
    batch.decisions.push({
      id: newId(now),
      call,
      input,
      found,
      expiredFor,
      verdict,
      progress,
      isRepeat: repeated !== undefined,
      spent,
    });
  }
  return batch;
}
