import type { Decision } from '../audit/decision.js';
import type { Rule, Terms } from '../grants/claims.js';
import { inert, shortTime, tabulate } from './output.js';

export function describeRule({ kind, match, params, from }: Rule): string {
  return [kind, match, params && `in ${params.join(', ')}`, from && `also from ${from.join(', ')}`]
    .filter(Boolean)
    .join(' ');
}

export function describeTerms({ tools, allow, session, uses }: Terms): string {
  const rules = allow.length > 0 ? allow.map(describeRule) : ['only calls with no destination'];
  return tabulate([
    ['  tools', tools.join(', ')],
    ...rules.map((rule) => ['  allows', rule]),
    ...(session ? [['  session', session]] : []),
    ...(uses ? [['  uses', String(uses)]] : []),
  ]);
}

export function describeDecision(decision: Decision): string {
  const { id, at, agent, session, role, tool, args, targets, reasons, grants, policy, enforced } = decision;
  const head = tabulate([
    [decision.decision.toUpperCase(), `${tool}${enforced ? '' : ' (observe mode: the call ran)'}`],
    ['id', id],
    ['when', shortTime(at)],
    ['who', `agent ${agent}, session ${session}, role ${role}`],
    ['args', JSON.stringify(args) ?? '(no longer kept)'],
    ['grants', grants.map((grant) => grant.id).join(', ') || 'none names this tool'],
    ['policy', policy],
  ]);
  const targetRows = targets.map(({ param, kind, value, origins }) => [`  ${param}`, kind, value, origins.join(', ')]);
  const reasonBlocks = reasons.map(({ code, message, source, fix }) =>
    [
      `${code}: ${message}`,
      ...(source ? [`  source  ${source.name}, ${shortTime(source.at)}, session ${source.session}`] : []),
      `  fix     ${fix}`,
    ]
      .map(inert)
      .join('\n'),
  );
  return [head, ...(targets.length > 0 ? [`Targets and origins\n${tabulate(targetRows)}`] : []), ...reasonBlocks].join(
    '\n\n',
  );
}
