import { cautionOn } from '../console/look-alikes.js';
import { describeRow, ranDespite } from '../console/ran-wording.js';
import { describeRule, describeSigner, remarksOn, standingWord } from '../console/wording.js';
import type { Source } from '../schema/event.js';
import type { Excerpt, Explanation, OriginPath } from '../schema/explanation.js';
import type { GrantClaims, Terms } from '../schema/grant.js';
import { inert, shortTime, tabulate } from './output.js';

export { describeRule };

export function describeTerms({
  tools,
  allow,
  session,
  uses,
  unattended,
  names = [],
}: Terms & Pick<GrantClaims, 'names'>): string {
  const rules = allow.length > 0 ? allow.map(describeRule) : ['only calls with no destination'];
  return tabulate([
    ['  tools', tools.join(', ')],
    ...rules.map((rule) => ['  allows', rule]),
    ...names.map(({ kind, value }) => ['  names', `${kind} ${value}, for reading, writing and sending alike`]),
    ...(unattended ? [['  request', 'none is needed (unattended)']] : []),
    ...(session ? [['  session', session]] : []),
    ...(uses ? [['  uses', String(uses)]] : []),
  ]);
}

/** On one line, in quotes. */
export function quote(excerpt: Excerpt | string | undefined): string {
  if (excerpt === undefined) return '(its text is no longer kept)';
  const text = typeof excerpt === 'string' ? excerpt : excerpt.before + excerpt.match + excerpt.after;
  return JSON.stringify(text.replace(/[ \t\r\n]+/g, ' ').trim());
}

/** The arguments come first, so that a long body cannot push the reasons off the screen. */
export function describeDecision(decision: Explanation): string {
  const { targets, reasons, observed = [], paths } = decision;
  const targetRows = targets.map((target) => {
    const { param, kind, value, origins } = target;
    const remarks = [cautionOn(value), ...remarksOn(target)].filter(Boolean);
    return [`  ${param}`, kind, value, origins.join(', '), remarks.length > 0 ? `(${remarks.join('; ')})` : ''];
  });
  return [
    describeHead(decision),
    describeArguments(decision),
    targets.length > 0 && `Targets and origins\n${tabulate(targetRows)}`,
    ...paths.map(describePath),
    ...describeUnseen(decision),
    describeGrants(decision),
    ...reasons.map(({ code, message, fix }) => `${inert(`${code}: ${message}`)}\n  fix  ${inert(fix)}`),
    ...observed.map(({ code, decision, message }) => inert(`${code} (observed, would ${decision}): ${message}`)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeHead(call: Explanation): string {
  const { id, at, agent, subject, session, role, tool, cwd, decision, enforced, status, answeredBy, policy, offer } =
    call;
  const despite = ranDespite(call);
  const isAnswerable = enforced && (offer.once ?? offer.standing ?? status === 'approved');
  return tabulate([
    [decision.toUpperCase(), `${tool}${despite ? ` (the call ran ${despite})` : ''}`],
    ['id', id],
    ['when', shortTime(at)],
    ['who', `agent ${agent}, session ${session}, role ${role}`],
    ...(subject ? [['subject', subject]] : []),
    ...(cwd ? [['cwd', cwd]] : []),
    ['policy', policy],
    ...(decision !== 'allow' && isAnswerable ? [['approval', standingWord(call)]] : []),
    ...(answeredBy ? [['answered by', describeSigner(answeredBy)]] : []),
  ]);
}

function describeArguments({ args, whole }: Explanation): string {
  if (args === undefined) return 'The arguments are no longer kept.';
  const lines = JSON.stringify(args, null, 2).split('\n').slice(1, -1);
  return [whole ? 'Arguments' : 'Arguments (cut short)', ...(lines.length > 0 ? lines : ['  none'])].join('\n');
}

function describePath({ value, source, rows: holders = [], excerpt, notes }: OriginPath): string {
  const rows = [
    ['  source', describeSource(source)],
    ...holders.map((row) => ['  row', describeRow(row)]),
    ['', quote(excerpt)],
    ...notes.flatMap(({ record, recall }) => [
      ['  memory', `${record.type} ${record.id}, ${shortTime(record.createdAt)}, ${record.zone}, ${record.status}`],
      ['', quote(record.text)],
      ...(recall ? [['  recall', `${shortTime(recall.at)}, session ${recall.session}`]] : []),
    ]),
  ];
  return `Where ${inert(value)} came from\n${tabulate(rows)}`;
}

function describeUnseen({ reasons, targets }: Explanation): string[] {
  return targets.flatMap(({ value, unseenSource: source }) =>
    source && reasons.some((reason) => reason.code === 'private_data' && reason.value === value)
      ? [`What ${inert(value)} could not see\n${tabulate([['  source', describeSource(source)]])}`]
      : [],
  );
}

function describeSource({ name, at, session, id }: Source): string {
  return `${name}, ${shortTime(at)}, session ${session}, event ${id}`;
}

function describeGrants({ tool, grants, approvals, spent, signers }: Explanation): string {
  const idOf = (id: string): string => `  ${id}${spent.includes(id) ? ' (spent a use)' : ''}`;
  const signed = (id: string): string => (signers[id] ? `signed by ${describeSigner(signers[id])}` : '');
  const rows = [
    ...grants.map(({ id, rules }) => [
      idOf(id),
      rules.map(describeRule).join('; ') || 'no rule for these targets',
      signed(id),
    ]),
    ...approvals.map(({ id }) => [idOf(id), 'an approval of this call', signed(id)]),
  ];
  return `Grants considered\n${tabulate(rows.length > 0 ? rows : [[`  none names ${tool}`]])}`;
}
