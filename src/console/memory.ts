import type { RecordConflict } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import { get, mayChange, request } from './api.js';
import {
  badge,
  button,
  type Child,
  command,
  empty,
  h,
  heading,
  nextPage,
  pathTo,
  showNotice,
  time,
  traceLink,
} from './dom.js';

export async function memoryView({
  conflicts: conflictCursor,
  candidates: candidateCursor,
}: Record<string, string>): Promise<Child> {
  const [disputed, proposed] = await Promise.all([
    get<{ conflicts: RecordConflict[]; next?: string }>(pathTo('memory/conflicts', { cursor: conflictCursor })),
    get<{ records: RecordInfo[]; next?: string }>(pathTo('memory', { status: 'candidate', cursor: candidateCursor })),
  ]);
  return [
    heading('Memory', 'What the agent has written down and only you can settle.'),
    h('h2', 'part', 'Conflicts'),
    disputed.conflicts.length > 0
      ? disputed.conflicts.map(conflictCard)
      : empty('No conflicts', 'Records that say different things about one subject appear here, side by side.'),
    nextPage('More conflicts', disputed.next && pathTo('memory', { conflicts: disputed.next })),
    h('h2', 'part', 'Candidates'),
    proposed.records.length > 0
      ? h(
          'ul',
          'records',
          proposed.records.map((record) => recordItem(record, 'card')),
        )
      : empty('No candidates', 'A rule, preference or procedure that the agent saved waits here for your signature.'),
    nextPage('More candidates', proposed.next && pathTo('memory', { candidates: proposed.next })),
  ];
}

function conflictCard({ agent, key, records }: RecordConflict): Child {
  return h(
    'section',
    'card',
    h('h3', 'title', key, h('span', 'muted', `agent ${agent} · highest authority first`)),
    h(
      'ul',
      'records',
      records.map((record) => recordItem(record, 'box')),
    ),
  );
}

async function revoke({ id }: RecordInfo): Promise<void> {
  if (!confirm('Revoke this record, and every record that was made from it?')) return;
  await request('DELETE', `memory/${encodeURIComponent(id)}`);
  showNotice('Revoked.');
}

function recordItem(record: RecordInfo, frame: string): Child {
  const { id, agent, type, zone, basis, text, source, createdAt } = record;
  return h(
    'li',
    `${frame} record`,
    h('p', 'title', type, badge(zone), basis && badge(basis)),
    h('blockquote', {}, text),
    h('p', 'muted', 'From ', traceLink(source, source), ` · agent ${agent} · `, time(createdAt)),
    h(
      'div',
      'actions',
      basis !== 'signed' && /^\w+$/.test(id) && command(`zonegate memory confirm ${id} --no-destinations`),
      mayChange() && button('Revoke', 'danger', () => revoke(record)),
    ),
  );
}
