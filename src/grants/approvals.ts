import { nameableTargets, targetsAnswered } from '../origins/consent.js';
import type { Decision, Reason } from '../schema/decision.js';
import type { GrantClaims, Rule, Terms } from '../schema/grant.js';
import { REDACTED } from '../targets/redact/redact.js';
import { isCommand, lineDigestOf, lineOf } from '../targets/tools/call-targets.js';
import { ZonegateError } from '../util/errors.js';
import { stringsIn } from '../util/json.js';

/** The rule that names one target and nothing else, where there can be one. */
export function exactRuleFor({
  kind,
  value,
  words,
  opaque,
  invalid,
  confined,
}: Decision['targets'][number]): Rule | undefined {
  if (kind === 'undeclared' || invalid || opaque || confined) return undefined;
  const match = words ? leadingWords(words) : value;
  return match && !match.includes('*') && !match.includes(REDACTED) ? { kind, match } : undefined;
}

function leadingWords(words: string[]): string {
  const end = words.findIndex((word, index) => !(index === 0 ? /^[\w./+-]+$/ : /^[a-z][\w:-]*$/).test(word));
  return words.slice(0, end < 0 ? undefined : end).join(' ');
}

/** The narrowest standing grant for this call in any session: its tool, and its exact targets in their parameters. */
export function standingGrantOf({ tool, targets, reasons, can_delete, args = {} }: Decision): Terms {
  if (tool.includes('*')) throw new ZonegateError('invalid_grant', `A grant for "${tool}" would cover other tools too`);
  // Variables, input and redirections all change what a command does, so its rules hold only for the whole line.
  const lines = [...stringsIn(args), ...Object.values(args).filter(isCommand).map(lineOf)];
  const lineByDigest = new Map(lines.map((line) => [lineDigestOf(line), line]));

  const rules = targets.flatMap((target) => {
    const line = target.line && lineByDigest.get(target.line);
    const isKnown = target.cwd !== '' && (line || !(target.line || target.kind === 'command'));
    const rule = isKnown ? exactRuleFor(target) : undefined;
    return rule ? [{ ...rule, params: [target.param], within: target.cwd, line }] : [];
  });
  const allow = [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
  return { tools: [tool], allow, unattended: (!can_delete && reasons.some(needsUnattended)) || undefined };
}

/** Whether a call had no destination to be granted, and nobody had asked for it. */
export function needsUnattended({ code, param, rule }: Reason): boolean {
  return code === 'not_requested' && param === undefined && !rule;
}

/** The grant by which a yes covers the rest of a call's session. */
export function sessionGrantOf(decision: Decision): Terms & Pick<GrantClaims, 'names'> {
  const targets = targetsAnswered(decision);
  const { tools, allow } = standingGrantOf({ ...decision, targets });
  return { tools, allow, session: decision.session, names: nameableTargets(targets) };
}
