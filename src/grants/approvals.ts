import type { Decision } from '../audit/decision.js';
import { ZonegateError } from '../errors.js';
import { REDACTED } from '../privacy/redact.js';
import type { GrantClaims, Rule, Terms } from './claims.js';

type Approval = Terms & Pick<GrantClaims, 'sub' | 'approves'>;

/** The claims that let the call of `decision` run once. Throws if no approval could. */
export function approvalOf(
  { id, agent, session, tool, callHash, decision, reasons }: Decision,
  follows?: number,
): Approval {
  if (decision === 'allow') throw new ZonegateError('conflict', `The call ${id} was allowed, and needs no approval`);
  const denials = reasons.filter((reason) => reason.decision === 'deny');
  const final = denials.find(({ code, rule }) => rule || code !== 'untrusted_origin');
  if (final) throw new ZonegateError('forbidden', `No approval lifts "${final.code}". ${final.fix}`);
  const approves = { call: callHash, decision: id, untrusted: denials.length > 0, follows };
  return { sub: agent, session, tools: [tool], allow: [], uses: 1, approves };
}

/** The rule that names one target and nothing else, where there can be one. */
export function exactRuleFor({ kind, value, words, opaque, invalid }: Decision['targets'][number]): Rule | undefined {
  if (kind === 'undeclared' || invalid || opaque) return undefined;
  const match = words ? leadingWords(words) : value;
  return match && !match.includes('*') && !match.includes(REDACTED) ? { kind, match } : undefined;
}

function leadingWords(words: string[]): string {
  const end = words.findIndex((word, index) => !(index === 0 ? /^[\w./+-]+$/ : /^[a-z][\w:-]*$/).test(word));
  return words.slice(0, end < 0 ? undefined : end).join(' ');
}

/** Not for a command whose text leaves something open, or is not kept whole. */
function wholeCommandRule({ value, cwd, opaque, invalid }: Decision['targets'][number]): Rule | undefined {
  const isOpen = cwd === '' || opaque || invalid || /[$`…\p{Cc}]/u.test(value) || value.includes(REDACTED);
  return isOpen ? undefined : { kind: 'command', match: value, exact: true };
}

/** The narrowest standing grant for this call in any session: its tool, and its exact targets in their parameters. */
export function standingGrantOf({ tool, targets }: Decision): Terms {
  if (tool.includes('*')) throw new ZonegateError('invalid_grant', `A grant for "${tool}" would cover other tools too`);
  const rules = targets.flatMap((target) => {
    const rule = target.kind === 'command' ? wholeCommandRule(target) : exactRuleFor(target);
    return rule ? [{ ...rule, params: [target.param], within: target.cwd }] : [];
  });
  return { tools: [tool], allow: [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()] };
}
