import { sql } from 'kysely';
import { rawQuery } from '../query.js';
import { createTables, type Migration, step } from './steps.js';

/** Replaces the search index of the audit log. The sidecar fills the new one from the log. */
export const plainAuditIndex: Migration = (store) => [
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
    audit_terms: { columns: { kind: 'text', term: 'text', id: 'text' }, key: ['kind', 'term', 'id'], compact: true },
    audit_counts: {
      columns: { hour: 'integer', agent: 'text', tool: 'text', decision: 'text', reasons: 'text', count: 'integer' },
      key: ['hour', 'agent', 'tool', 'decision', 'reasons'],
      compact: true,
    },
  }),
];
