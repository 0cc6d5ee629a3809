import { sql } from 'kysely';
import { Scan } from '../origins/scan.js';
import { sightingOf } from '../origins/untrusted.js';
import { AUTHORITY, type RecordContent } from '../schema/memory-record.js';
import { type Query, statement } from '../store/query.js';
import { bulkInsert, insertInto } from '../store/statements.js';
import type { Store } from '../store/store.js';
import { newId } from '../util/ids.js';
import { FOREVER } from '../util/time.js';
import { indexRecord } from './postings.js';
import { type Detail, LIVE_STATES, type LinkKind, type RecordRow, recordDetailOf } from './rows.js';
import { canonicalKey, textDigestOf } from './terms.js';

export type Links = Partial<Record<LinkKind, string[]>>;

export const lastSerial = statement((db, p: { agent: string }) =>
  db.selectFrom('records').select('serial').where('agent', '=', p.agent).orderBy('serial', 'desc').limit(1),
);

/** No other writer can take it without adding to the agent's audit chain, which makes this write a conflict. */
export async function nextSerial(store: Store, agent: string): Promise<number> {
  return ((await store.all(lastSerial({ agent })))[0]?.serial ?? 0) + 1;
}

/** A new record in D2, unless `more` says otherwise. */
export function rowOf(
  { text, type, key, scope = '' }: RecordContent,
  detail: Detail,
  more: Pick<RecordRow, 'agent' | 'subject' | 'serial' | 'created_at'> & Partial<RecordRow>,
): RecordRow {
  return {
    id: more.id ?? newId(more.created_at),
    state: 'active',
    authority: AUTHORITY.untrusted,
    type,
    text,
    digest: textDigestOf(text),
    key: (key && canonicalKey(key)) || null,
    scope,
    source: detail.sources[0] ?? 'agent',
    detail: JSON.stringify(detail),
    expires_at: FOREVER,
    verified_at: null,
    revoked_at: null,
    held: null,
    ...more,
  };
}

const insertRow = insertInto('records', [
  'id',
  'agent',
  'serial',
  'state',
  'authority',
  'type',
  'text',
  'digest',
  'key',
  'scope',
  'subject',
  'source',
  'detail',
  'created_at',
  'expires_at',
  'verified_at',
  'revoked_at',
]);

const insertLink = insertInto('record_links', ['kind', 'value', 'agent', 'record'], 'skip');

/** Notes that a key has had two texts, so that a listing of conflicts need not read every key. */
const noteDispute = statement((db, p: { agent: string; subject: string; key: string; digest: string }) =>
  db
    .insertInto('record_links')
    .columns(['kind', 'value', 'agent', 'record'])
    .expression(
      db
        .selectFrom('records')
        .select([sql.lit('dispute').as('kind'), 'key', 'agent', sql.lit('').as('record')])
        .where('agent', '=', p.agent)
        .where('key', '=', p.key)
        .where('digest', '!=', p.digest)
        .where('subject', 'in', [sql.lit(''), p.subject])
        .limit(1),
    )
    .onConflict((taken) => taken.doNothing()),
);

export const insertHolds = bulkInsert('record_holds', ['record', 'source', 'agent']);

/** The writes that store a record, and make it findable. `holds` are the quarantines that it falls under. */
export function insertRecord(row: RecordRow, more: Links = {}, holds: string[] = []): Query[] {
  const { id: record, agent } = row;
  const { sources, parents, destinations } = recordDetailOf(row);
  const authorized = destinations.filter(({ kind }) => kind !== 'words').map(({ value }) => value);
  const value = [...new Scan().read(row.text).sightings.values(), ...authorized];
  const links: Links = { source: sources, parent: parents, value, ...more };
  return [
    insertRow(row),
    ...Object.entries(links).flatMap(([kind, values]) =>
      values.map((value) => insertLink({ kind, value: linkValue(kind, value), agent, record })),
    ),
    insertHolds(holds.map((source) => ({ record, source, agent }))),
    ...(row.key === null ? [] : [noteDispute({ agent, subject: row.subject, key: row.key, digest: row.digest })]),
    ...(LIVE_STATES.includes(row.state) && holds.length === 0 ? [indexRecord(row)] : []),
  ];
}

function linkValue(kind: string, value: string): string {
  return kind === 'value' ? sightingOf(value) : value;
}
