import { type RawBuilder, sql } from 'kysely';
import { domainFirst } from '../../util/domain-first.js';
import { type Query, rawQuery, statement } from '../query.js';
import { untyped } from '../statements.js';
import type { Store } from '../store.js';
import { createTables, type Migration, step } from './steps.js';

/** Replaces the search index of the audit log. The sidecar fills the new one from the log. Sightings get its keys too. */
export const plainAuditIndex: Migration = async (store) => [
  ...['shapes', 'postings', 'hourly_counts'].map((table) => step((db) => db.schema.dropTable(table))),
  rawQuery(sql`delete from cursors where reader = 'index'`),
  ...createTables(store, {
    audit_entries: {
      columns: {
        id: 'text',
        agent: 'text',
        type: 'text',
        session: 'text',
        tool: 'text',
        decision: 'text',
        reasons: 'text',
        hour: 'integer',
      },
      key: ['id'],
      indexes: [
        ['agent', 'id'],
        ['session', 'id'],
        ['tool', 'id'],
        ['decision', 'id'],
      ],
      compact: true,
    },
    audit_terms: {
      columns: { kind: 'text', term: 'text', id: 'text', ran: 'integer' },
      key: ['kind', 'term', 'id'],
      compact: true,
    },
    audit_counts: {
      columns: { hour: 'integer', agent: 'text', tool: 'text', decision: 'text', reasons: 'text', count: 'integer' },
      key: ['hour', 'agent', 'tool', 'decision', 'reasons'],
      compact: true,
    },
  }),
  ...(await withDomainFirst(store, 'sightings', sql`true`)),
  ...(await withDomainFirst(store, 'record_links', sql`kind = 'value'`)),
];

async function withDomainFirst(store: Store, table: string, holdsValue: RawBuilder<boolean>): Promise<Query[]> {
  const rows = await store.all(
    rawQuery(sql<{ agent: string; value: string }>`
      select distinct agent, value from ${sql.table(table)} where ${holdsValue}`),
  );
  const change = statement((db, p: { agent: string; value: string; key: string }) =>
    untyped(db)
      .updateTable(table)
      .set({ value: p.key })
      .where(holdsValue)
      .where(({ and }) => and({ agent: p.agent, value: p.value })),
  );
  return rows.flatMap((row) => {
    const key = domainFirst(row.value);
    return key === row.value ? [] : change({ ...row, key });
  });
}
