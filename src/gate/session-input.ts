import { namesTool } from '../grants/tool-names.js';
import { isSpent, parentRolesOf, type SessionState } from '../origins/session-state.js';
import type { PolicyInput } from '../schema/policy-input.js';
import type { Call } from './call.js';

export interface SessionInput extends Pick<PolicyInput, 'session' | 'facts' | 'limits'> {
  parentRoles: PolicyInput['call']['parent_roles'];
  /** The sessions whose own grants count. A parent hands those to a child by giving it limits. */
  grantees: string[];
}

/** What Rego is told about a call's session, from its `states` and its parents'. */
export function sessionInputOf(
  { request, pack, lineage }: Call,
  states: SessionState[],
  isCounted: boolean,
): SessionInput {
  const all = (list: 'tools' | 'sources'): string[] =>
    states.length === 1 ? (states[0]?.[list] ?? []) : [...new Set(states.flatMap((state) => state[list] ?? []))];
  const limits = states.flatMap((state) => state.limits ?? []);
  const highest = states.findIndex((state) => !state.limits);
  return {
    session: {
      tools: all('tools'),
      sources: all('sources'),
      private: states.some((state) => state.private !== undefined),
      untrusted: states.some((state) => state.untrusted === true),
    },
    // The highest session's facts count, or a child could pass a rule that its parent would not.
    facts: states.findLast((state) => state.facts)?.facts,
    limits:
      limits.length === 0
        ? undefined
        : limits.map((limit) => ({
            names_tool: limit.tools?.some((name) => namesTool(name, request.tool, pack?.name)) ?? true,
            has_uses: !isCounted || !isSpent(limit),
            rules: limit.rules,
          })),
    parentRoles: parentRolesOf(states),
    grantees: highest < 0 ? lineage.names : lineage.names.slice(0, highest + 1),
  };
}
