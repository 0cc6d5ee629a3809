import type { RecordConflict } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import { get, isPerson, mayChange } from './api.js';
import { button, type Child, command, empty, h, heading, link, nextPage, pathTo } from './dom.js';
import { enrollment } from './enroll.js';
import { type BrowserKey, browserKey } from './key.js';
import { confirm, isUsersOwn, recordItem, revoke } from './record.js';

export async function memoryView({
  conflicts: conflictCursor,
  candidates: candidateCursor,
}: Record<string, string>): Promise<Child> {
  const [disputed, proposed, key] = await Promise.all([
    get<{ conflicts: RecordConflict[]; next?: string }>(pathTo('memory/conflicts', { cursor: conflictCursor })),
    get<{ records: RecordInfo[]; next?: string }>(pathTo('memory', { status: 'candidate', cursor: candidateCursor })),
    browserKey(),
  ]);
  const outranked = new Set(disputed.conflicts.flatMap(outrankedIn));
  const list = (records: RecordInfo[], frame: string): Child =>
    h(
      'ul',
      'records',
      records.map((record) => recordItem(record, frame, actions(record, outranked.has(record.id), key))),
    );
  const toEnroll = disputed.conflicts.length + proposed.records.length > 0 && enrollment(key);
  return [
    heading('Memory', 'What the agent has written down and only you can settle.'),
    toEnroll && h('section', 'card', toEnroll),
    h('h2', 'part', 'Conflicts'),
    disputed.conflicts.map(({ agent, key, records }) =>
      h(
        'section',
        'card',
        h('h3', 'title', key, h('span', 'muted', `agent ${agent} · your own first`)),
        list(records, 'box'),
      ),
    ),
    disputed.conflicts.length === 0 &&
      noneOf(
        'conflicts',
        conflictCursor,
        'Records that say different things about one thing appear here, side by side.',
      ),
    nextPage('More conflicts', disputed.next && pathTo('memory', { conflicts: disputed.next })),
    h('h2', 'part', 'Candidates'),
    proposed.records.length > 0
      ? list(proposed.records, 'card')
      : noneOf(
          'candidates',
          candidateCursor,
          'A rule, preference or procedure that the agent saved waits here for your signature.',
        ),
    nextPage('More candidates', proposed.next && pathTo('memory', { candidates: proposed.next })),
  ];
}

function noneOf(things: string, cursor: string | undefined, hint: string): Child {
  return cursor ? empty(`No more ${things}`, link('memory', 'Go to the first page'), '.') : empty(`No ${things}`, hint);
}

/** The ids of the records that go against the user's own word. */
function outrankedIn({ records }: RecordConflict): string[] {
  return records.some(isUsersOwn) ? records.filter((record) => !isUsersOwn(record)).map(({ id }) => id) : [];
}

function actions(record: RecordInfo, isOutranked: boolean, key: BrowserKey | undefined): Child {
  const { id, basis } = record;
  const signer = key?.signer?.signsDrafts && key.signer;
  const confirming = signer
    ? button('Confirm', '', () => confirm(record, signer))
    : !isPerson() && /^\w+$/.test(id) && command(`zonegate memory confirm ${id} --no-destinations`);
  return [
    isOutranked && h('p', 'caution', 'It contradicts your own record.'),
    mayChange() &&
      h(
        'div',
        'actions',
        basis !== 'signed' && !isOutranked && confirming,
        button('Revoke', 'danger', () => revoke(record)),
      ),
  ];
}
