import { isRejected } from '../grants/requests.js';
import { newId } from '../ids.js';
import { entryOf } from '../maps.js';
import type { Evaluate } from '../policy/engine.js';
import type { Policy } from '../policy/policy.js';
import type { Verdict } from '../policy/verdict.js';
import type { CallProgress } from '../provenance/calls.js';
import type { Call } from './call.js';
import { type Question, questionFor } from './input.js';
import { callKey, type Facts } from './load.js';
import { advance, paidBy, repeats } from './running-calls.js';
import { Tally } from './tallies.js';

export interface Ruling extends Question {
  id: string;
  call: Call;
  verdict: Verdict;
  /** Absent for a repeat that changes nothing. */
  progress: CallProgress | undefined;
  spent: string[];
}

/** A batch, decided but not yet committed. */
export interface Draft {
  rulings: Ruling[];
  /** Uses by grant id. */
  spending: Map<string, number>;
  tallies: Map<string, Tally>;
}

/** Decides the calls in order, each seeing what those before it spent. It changes nothing. */
export function decide(calls: Call[], facts: Facts, policy: Policy, evaluate: Evaluate): Draft {
  const { now, head, book } = facts;
  const draft: Draft = { rulings: [], spending: new Map(), tallies: new Map() };
  const progressById = new Map(facts.earlier);
  const time = policy.timeAt(now);

  for (const call of calls) {
    const { hash, request } = call;
    const earlier = request.call ? progressById.get(callKey(call)) : undefined;
    const repeated = repeats(earlier, hash, now) ? earlier : undefined;
    const paid = repeated ? paidBy(repeated) : [];
    const tally = entryOf(draft.tallies, request.tool, () => new Tally(facts.tallies.get(request.tool)));

    // A clock that was set back revives nothing.
    const moment = {
      now: Math.max(now, head.at),
      spending: draft.spending,
      paid: paid.flatMap((grant) => book.find(grant) ?? []),
    };
    const { input, traces } = questionFor(call, facts, moment, {
      time,
      counts: tally.counts(now, repeated?.at),
      rejected: isRejected(facts.requests.get(hash), now),
    });
    const verdict = evaluate(input);

    const isAllowed = verdict.outcome === 'allow';
    const spent = isAllowed ? verdict.spend.filter((grant) => !paid.includes(grant)) : [];
    for (const grant of spent) draft.spending.set(grant, (draft.spending.get(grant) ?? 0) + 1);
    if (isAllowed && !repeated) tally.added++;

    const state = isAllowed ? 'allowed' : verdict.enforced ? 'refused' : 'observed';
    const progress =
      repeated && spent.length === 0
        ? undefined
        : advance(earlier, { hash, state, at: repeated?.at ?? now, paid: [...paid, ...spent].join(' ') });
    if (request.call && progress) progressById.set(callKey(call), progress);
    draft.rulings.push({ id: newId(now), call, input, traces, verdict, progress, spent });
  }
  return draft;
}
