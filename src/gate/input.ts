import type { UseState } from '../grants/equivalent-grants.js';
import { GrantSelection } from '../grants/selection.js';
import { type FoundOrigins, hasTrustedOrigin } from '../origins/lookup.js';
import type { LookupNames } from '../origins/lookup-names.js';
import type { InputTarget, PolicyInput } from '../schema/policy-input.js';
import type { Target } from '../schema/target.js';
import { extended } from '../util/json.js';
import type { Call } from './call.js';
import type { Facts } from './load.js';

/** Rego's input, and beside each of its targets what else the look-up found. */
export interface PreparedInput {
  input: PolicyInput;
  found: FoundOrigins[];
}

type Origins = Pick<InputTarget, 'origins' | 'vouched_by'>;

const NO_ORIGINS: Origins = { origins: [] };
const NOTHING_FOUND: FoundOrigins = { origins: [], noted: false };

export function prepareInput(
  call: Call,
  { agent, grantCache, lookup }: Facts,
  useState: UseState,
  { time, counts, rejected }: Pick<PolicyInput, 'time' | 'counts' | 'rejected'>,
): PreparedInput {
  const { request, role, effect, delegates, args } = call;
  const { session, tool } = request;
  const selection = new GrantSelection(grantCache.indexesFor(tool, session), useState);
  const targets: InputTarget[] = [];
  const found: FoundOrigins[] = [];
  for (const { target, lookupNames } of call.targets) {
    const targetOrigins = lookupNames ? lookup.originsOf(target, lookupNames, call.lineage) : NOTHING_FOUND;
    if (!targetOrigins) continue;
    const rules = selection.rulesFor(target);
    const { origins, vouched_by } = lookupNames ? originsOf(target, lookupNames, targetOrigins, selection) : NO_ORIGINS;
    targets.push(extended(target, { bareHost: undefined, rules, origins, vouched_by }));
    found.push(targetOrigins);
  }
  selection.complete();
  const approvals = grantCache.approvalsOf(call.hash).flatMap((equivalent) => equivalent.pick(useState) ?? []);
  const input = {
    call: { agent, session, role, tool, effect, delegates, args },
    targets,
    grants: selection.grants,
    approvals: approvals.map(({ id, untrusted }) => ({ id, untrusted })),
    time,
    counts,
    rejected,
  };
  return { input, found };
}

/** Adds the two origins that no event gives: `user` for what a grant names, and `agent` for what nothing does. */
function originsOf(
  target: Target,
  lookupNames: LookupNames,
  { origins }: FoundOrigins,
  selection: GrantSelection,
): Origins {
  const naming = origins.includes('user') ? [] : selection.naming([...lookupNames.own, ...lookupNames.above], target);
  if (naming === true) return { origins: ['user', ...origins.filter((origin) => origin !== 'earlier')] };
  const seen = origins.length > 0 ? origins : ['agent'];
  return naming.length > 0 && !hasTrustedOrigin(seen)
    ? { origins: ['user', ...seen], vouched_by: naming }
    : { origins: seen };
}
