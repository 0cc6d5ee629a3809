import type { AuditRecord } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { GrantInfo, Rule } from '../schema/grant.js';

// The terminal uses these too, so that both say the same.

export type AnyRule = Omit<Rule, 'kind'> & { kind: string };

export function limitsOf({ params, from, within, effect, line }: AnyRule): string[] {
  const limits = [
    effect && 'only to read',
    line && `only in the line ${JSON.stringify(line)}`,
    within && `within ${within}`,
    params && `in ${params.join(', ')}`,
    from && `also from ${from.join(', ')}`,
  ];
  return limits.flatMap((limit) => limit || []);
}

export function describeRule(rule: AnyRule): string {
  return [rule.kind, rule.match, ...limitsOf(rule)].join(' ');
}

/** A call's targets in a few words, the refused ones first. */
export function mainValuesOf({ reasons, targets }: Decision): string[] {
  return [...new Set([...reasons, ...targets].flatMap(({ value }) => value ?? []))];
}

/** What the user's words and the session's reading made of a target. */
export function remarksOn({ origins, rows, forbidden, authors, unseen }: Decision['targets'][number]): string[] {
  const remarks = [
    forbidden && 'your words forbid it',
    rows && (origins.includes('tied') ? `your words fit each of: ${rows.join(', ')}` : `you named the row ${rows[0]}`),
    !rows && origins.includes('listed') && 'it is in a list, but you did not name it',
    authors && `written by ${authors.join(', ')}`,
    unseen && `a stranger, who could not see ${unseen}`,
  ];
  return remarks.flatMap((remark) => remark || []);
}

export function codesOf({ reasons, observed = [] }: Pick<Decision, 'reasons' | 'observed'>): string[] {
  return [...new Set([...reasons.map(({ code }) => code), ...observed.map(({ code }) => `${code} (observed)`)])];
}

const COMMON_FIELDS = new Set('id agent seq at type hash args bodyDigest session tool callHash digest'.split(' '));

/** What a record that is no decision says. */
export function describeChange(record: AuditRecord): string {
  if (record.type === 'grant' || record.type === 'approval') {
    const { id, tools, allow, approves } = record.grant as GrantInfo;
    const terms = approves ? [`for ${approves.decision}`] : allow.map(describeRule);
    return `${id} ${tools.join(', ')} ${terms.join('; ')}`;
  }
  return Object.entries(record)
    .filter(([name]) => !COMMON_FIELDS.has(name))
    .map(([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' ');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

const MEANINGS = new Map([
  ['rejected', 'You rejected the same call before'],
  ['untrusted_origin', 'A destination came only from untrusted content'],
  ['not_granted', 'No grant covers this call'],
  ['unknown_origin', 'You did not name this destination in the session'],
  ['not_requested', 'You did not ask for this in the session'],
  ['private_data', 'A stranger would get a message from a session that has read private things'],
  ['forbidden', 'Your own words forbid this destination'],
  ['untrusted_link', 'The text holds a link that did not come from you'],
  ['instruction_file', 'It changes a file that instructs later sessions'],
  ['undeclared_value', 'An undeclared value may choose a destination'],
  ['opaque_command', 'The command cannot be checked before it runs'],
  ['protected', 'It touches the guard around the agent'],
  ['role', 'The role may not make this call'],
  ['invalid_value', 'A value is malformed, or past a limit'],
  ['policy_error', 'The policy could not be evaluated'],
]);

export const REASON_CODES = [...MEANINGS.keys()];

/** A reason for the person. Its own message speaks to the model. */
export function meaningOfReason(code: string): string {
  return MEANINGS.get(code) ?? `Your rule ${code} refused it`;
}
