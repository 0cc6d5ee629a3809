import type { Moment } from '../grants/pool.js';
import { Selection } from '../grants/selection.js';
import { extended } from '../json.js';
import type { InputTarget, PolicyInput } from '../policy/input.js';
import type { Clues } from '../provenance/clues.js';
import { isVouched, type Trace } from '../provenance/evidence.js';
import type { Target } from '../targets/target.js';
import type { Call } from './call.js';
import type { Facts } from './load.js';

/** Rego's input, and beside each of its targets what else the look-up found. */
export interface Question {
  input: PolicyInput;
  traces: Trace[];
}

type Origins = Pick<InputTarget, 'origins' | 'vouched_by'>;

const NO_ORIGINS: Origins = { origins: [] };
const NO_TRACE: Trace = { origins: [], noted: false };

export function questionFor(
  call: Call,
  { agent, book, evidence }: Facts,
  moment: Moment,
  { time, counts, rejected }: Pick<PolicyInput, 'time' | 'counts' | 'rejected'>,
): Question {
  const { request, role, effect, delegates, args } = call;
  const { session, tool } = request;
  const selection = new Selection(book.shelvesFor(tool, session), moment);
  const targets: InputTarget[] = [];
  const traces: Trace[] = [];
  for (const { target, clues } of call.targets) {
    if (target.bareHost && !(clues && evidence.isLinkedTo(clues))) continue;
    const trace = clues ? evidence.trace(clues, call.lineage) : NO_TRACE;
    const rules = selection.rulesFor(target);
    const { origins, vouched_by } = clues ? originsOf(target, clues, trace, selection) : NO_ORIGINS;
    targets.push(extended(target, { bareHost: undefined, rules, origins, vouched_by }));
    traces.push(trace);
  }
  selection.complete();
  const approvals = book.approvalsOf(call.hash).flatMap((pool) => pool.pick(moment) ?? []);
  const input = {
    call: { agent, session, role, tool, effect, delegates, args },
    targets,
    grants: selection.grants,
    approvals: approvals.map(({ id, untrusted }) => ({ id, untrusted })),
    time,
    counts,
    rejected,
  };
  return { input, traces };
}

/** Adds the two origins that no event gives: `user` for what a grant names, and `agent` for what nothing does. */
function originsOf(target: Target, clues: Clues, { origins }: Trace, selection: Selection): Origins {
  const naming = origins.includes('user') ? [] : selection.naming([...clues.own, ...clues.above], target.param);
  if (naming === true) return { origins: ['user', ...origins.filter((origin) => origin !== 'earlier')] };
  const seen = origins.length > 0 ? origins : ['agent'];
  return naming.length > 0 && !isVouched(seen) ? { origins: ['user', ...seen], vouched_by: naming } : { origins: seen };
}
