import { newId } from '../ids.js';
import { entryOf } from '../maps.js';
import type { Evaluate } from '../policy/engine.js';
import type { Policy } from '../policy/policy.js';
import type { Verdict } from '../policy/verdict.js';
import type { CallState } from '../provenance/calls.js';
import type { Call } from './call.js';
import { type Question, questionFor } from './input.js';
import { callKey, type EarlierCheck, type Facts } from './load.js';
import { type Payment, REPEAT_WINDOW, repeatedPayment } from './payments.js';
import { Tally } from './tallies.js';

export interface Ruling extends Question {
  id: string;
  call: Call;
  verdict: Verdict;
  state: CallState;
  /** When the call was first allowed, or else now. */
  since: number;
  spent: string[];
}

/** A batch, decided but not yet committed. */
export interface Draft {
  rulings: Ruling[];
  /** Uses by grant id. */
  spending: Map<string, number>;
  payments: Payment[];
  tallies: Map<string, Tally>;
}

/** Decides the calls in order, each seeing what those before it spent. It changes nothing. */
export function decide(calls: Call[], facts: Facts, policy: Policy, evaluate: Evaluate): Draft {
  const { now, head, book } = facts;
  const draft: Draft = { rulings: [], spending: new Map(), payments: [], tallies: new Map() };
  const earlier = new Map(facts.earlier);
  const time = policy.timeAt(now);

  for (const call of calls) {
    const id = newId(now);
    const named = call.request.call ?? undefined;
    const payment = repeatedPayment(
      [...draft.payments, ...facts.payments].filter(({ hash }) => hash === call.hash),
      named,
    );
    const paid: string[] = payment ? JSON.parse(payment.grants) : [];
    const running = named === undefined ? undefined : ifRunning(earlier.get(callKey(call)), now);
    const countedAt = running?.hash === call.hash ? running.at : undefined;
    const tally = entryOf(draft.tallies, call.request.tool, () => new Tally(facts.tallies.get(call.request.tool)));

    // A clock that was set back revives nothing.
    const moment = {
      now: Math.max(now, head.at),
      spending: draft.spending,
      paid: paid.flatMap((grant) => book.find(grant) ?? []),
    };
    const { input, traces } = questionFor(call, facts, moment, { time, counts: tally.counts(now, countedAt) });
    const verdict = evaluate(input);

    const isAllowed = verdict.outcome === 'allow';
    const spent = isAllowed ? verdict.spend.filter((grant) => !paid.includes(grant)) : [];
    for (const grant of spent) draft.spending.set(grant, (draft.spending.get(grant) ?? 0) + 1);
    if (spent.length > 0) {
      const first = payment ?? { hash: call.hash, call: named ?? id, named: named ? 1 : 0, at: now };
      draft.payments.unshift({ ...first, grants: JSON.stringify([...paid, ...spent]) });
    }
    if (isAllowed && countedAt === undefined) tally.added++;

    const isConfused = running !== undefined && (running.hash !== call.hash || running.state === 'unsure');
    const state = isAllowed ? (isConfused ? 'unsure' : 'allowed') : 'refused';
    const since = countedAt ?? now;
    if (named !== undefined) earlier.set(callKey(call), { hash: call.hash, state, at: since });
    draft.rulings.push({ id, call, input, traces, verdict, state, since, spent });
  }
  return draft;
}

/** An earlier check that was allowed a moment ago, and whose result has not come. */
function ifRunning(check: EarlierCheck | undefined, now: number): EarlierCheck | undefined {
  return check && check.state !== 'refused' && check.at > now - REPEAT_WINDOW ? check : undefined;
}
