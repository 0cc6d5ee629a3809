import type { Decision } from '../schema/decision.js';
import type { Rule, Terms } from '../schema/grant.js';
import { REDACTED } from '../targets/redact/redact.js';
import { ZonegateError } from '../util/errors.js';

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
