import type { Confirmation, Revocation } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import { get, request } from './api.js';
import { ask } from './dialog.js';
import { badge, type Child, h, labelled, showNotice, time, traceLink } from './dom.js';
import type { Signer } from './key.js';
import { plural } from './wording.js';

/** A promotion alone leaves a record as someone else's word. */
export function isUsersOwn({ basis, source }: RecordInfo): boolean {
  return basis === 'signed' || basis === 'corroborated' || source === 'user';
}

export function recordItem(record: RecordInfo, frame: string, ...actions: Child[]): Child {
  const { agent, subject, key, scope, type, zone, basis, text, source, createdAt, expiresAt } = record;
  return h(
    'li',
    `${frame} record ${isUsersOwn(record) ? '' : 'untrusted'}`,
    h('p', 'title', type, badge(zone), basis && badge(basis), !isUsersOwn(record) && badge('untrusted')),
    h('blockquote', {}, text),
    h('p', 'muted clipped', 'From ', traceLink(source, source)),
    h(
      'p',
      'muted',
      time(createdAt),
      labelled({ agent, subject, key, scope }),
      expiresAt && [' · until ', time(expiresAt)],
    ),
    actions,
  );
}

function boxes(records: RecordInfo[]): Child {
  return h(
    'ul',
    'records',
    records.map((record) => recordItem(record, 'box')),
  );
}

function pathOf({ id }: RecordInfo): string {
  return `memory/${encodeURIComponent(id)}`;
}

/** Shows all that would end, and ends no more than that. */
export async function revoke(record: RecordInfo): Promise<void> {
  const { status, count, signed, records, sessions, digest } = await get<Revocation>(`${pathOf(record)}/revocation`);
  if (status === 'replaced' || status === 'revoked')
    throw new Error(
      `That record was ${status === 'revoked' ? status : 'confirmed or corrected'} meanwhile. Nothing was revoked.`,
    );
  const details = [
    signed > 0 && h('p', 'cause', count > 1 ? `You signed ${signed} of them.` : 'You signed it.'),
    h(
      'p',
      {},
      count > 1 && 'A record ends with all that were made from it. ',
      sessions > 0 && `${plural(sessions, 'session')} recalled ${count > 1 ? 'some of them' : 'it'}. `,
      'This cannot be undone.',
    ),
    boxes(records),
    count > records.length && h('p', 'muted', `and ${count - records.length} more`),
  ];
  const all = plural(count, 'record');
  if (!(await ask(`Revoke ${all}?`, details, `Revoke ${all}`, 'danger'))) return;
  await request('DELETE', `${pathOf(record)}?expect=${digest}`);
  showNotice(`Revoked ${all}.`);
}

export async function confirm(record: RecordInfo, signer: Signer): Promise<void> {
  const { claims, outranks } = await get<Confirmation>(`${pathOf(record)}/confirmation`);
  if (outranks.length > 0) throw new Error('That record contradicts one of your own, so nothing was signed.');
  const details = [
    h('p', {}, 'The agent will recall it as your own word. It authorizes no destination.'),
    boxes([{ ...record, text: claims.text }]),
  ];
  if (!(await ask(`Confirm this ${claims.type}?`, details, 'Sign', 'primary'))) return;
  await request('POST', 'memory/signed', { record: await signer.signRecord(claims) });
  showNotice('Confirmed.');
}
