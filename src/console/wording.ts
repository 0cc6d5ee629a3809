import type { AuditRecord } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { Explanation, SignedBy } from '../schema/explanation.js';
import type { GrantInfo, Rule } from '../schema/grant.js';
import type { Person } from '../schema/signed.js';

// The terminal uses these too, so that both say the same.

export type AnyRule = Omit<Rule, 'kind'> & { kind: string };

const KIND_NOUNS = new Map([
  ['email', 'address'],
  ['url', 'URL'],
]);

/** What a rule that matches everything covers, such as "any address". */
export function anyOfKind({ kind, match }: AnyRule): string | undefined {
  return match === '*' ? `any ${KIND_NOUNS.get(kind) ?? kind.replace(/^id:/, '')}` : undefined;
}

/** What follows a rule's pattern, each part with its comma. */
export function limitsOf({ params, from, within, effect, line }: AnyRule): string {
  const limits = [
    effect && 'only to read',
    line && `only in the line ${JSON.stringify(line)}`,
    within && `within ${within}`,
    params && `only as ${params.map((param) => JSON.stringify(param)).join(' or ')}`,
    from?.length && (from.includes('any') ? 'wherever it came from' : `even if its origin is ${from.join(' or ')}`),
  ];
  return limits.map((limit) => (limit ? `, ${limit}` : '')).join('');
}

export function describeRule(rule: AnyRule): string {
  return (anyOfKind(rule) ?? `${rule.kind} ${rule.match}`) + limitsOf(rule);
}

/** An approval that ended before the call was made again let nothing through. */
export function standingWord({ status, approval }: Pick<Explanation, 'status' | 'approval'>): string {
  if (status !== 'approved') return status;
  return approval?.status === 'expired' ? 'lapsed' : approval?.status === 'revoked' ? 'withdrawn' : status;
}

/** A call's targets in a few words, the refused ones first, and then those from untrusted content. */
export function mainValuesOf({ reasons, targets }: Decision): string[] {
  return [
    ...new Set([...reasons, ...targets.filter(({ source }) => source), ...targets].flatMap(({ value }) => value ?? [])),
  ];
}

/** For a place that cuts a value short. A host's owner is named at its end, so a long one loses its middle. */
export function withShortHost(value: string): string {
  return value.replace(
    /^([a-z][a-z0-9+.-]{0,20}:\/\/)?([^\s/?#]{8})[^\s/?#]{2,}([^\s/?#]{39})(?=$|[/?#])/iu,
    '$1$2⋯$3',
  );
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

/** People can choose their own names, so an id always goes with one. */
export function describePerson({ name, email, sub }: Person): string {
  return name ? `${name} (${email ?? sub})` : (email ?? sub);
}

/** A key's word on the person is only as good as the key, so both are named. */
export function describeSigner({ key, act }: SignedBy): string {
  return [act && describePerson(act), key && `the key ${key}`].filter(Boolean).join(', with ');
}

export function describeSignerOf({ act, issuer }: GrantInfo): string {
  return describeSigner({ act, key: issuer.slice(0, 8) });
}

export function describeAgentsOf({ agent, group }: GrantInfo): string {
  return group ? `group ${agent}` : agent;
}

const COMMON_FIELDS = new Set('id agent seq at type hash args bodyDigest session tool callHash digest act'.split(' '));

/** What a record that is no decision says. */
export function describeChange(record: AuditRecord): string {
  if (record.type === 'grant' || record.type === 'approval') {
    const grant = record.grant as GrantInfo;
    const { id, agent, group, act, tools, allow, approves } = grant;
    const terms = approves ? [`for ${approves.decision}`] : allow.map(describeRule);
    const by = act && `by ${describeSignerOf(grant)}:`;
    return [id, by, group && `group ${agent}`, tools.join(', '), terms.join('; ')].filter(Boolean).join(' ');
  }
  if (record.type === 'grant_revoked') return `${(record.grant as GrantInfo).id} was revoked`;
  const fields = Object.entries(record)
    .filter(([name]) => !COMMON_FIELDS.has(name))
    .map(([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return [...(record.act ? [`by ${describePerson(record.act as Person)}:`] : []), ...fields].join(' ');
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
  ['parent_role', 'The role of the session that started this one may not make this call'],
  ['beyond_limits', 'It is outside what this sub-agent was given to do'],
  ['limit_spent', 'This sub-agent has made all the calls that it was given'],
  ['invalid_value', 'A value is malformed, or past a limit'],
  ['policy_error', 'The policy could not be evaluated'],
]);

export const REASON_CODES = [...MEANINGS.keys()];

/** A reason for the person. Its own message speaks to the model. */
export function meaningOfReason(code: string): string {
  return MEANINGS.get(code) ?? `Your rule ${code} refused it`;
}
