import { sql } from 'kysely';
import { addColumns, createIndex, createTables, type Migration } from './steps.js';

/** Adds the packed forms of what an agent has read: its values, and the text of its events. */
export const packedReading: Migration = (store) => [
  ...addColumns(store, 'events', { packed: 'bytes?' }),
  ...createTables(store, {
    readings: {
      columns: { agent: 'text', number: 'integer', source: 'integer', event: 'text', recent: 'integer' },
      key: ['agent', 'number'],
      indexes: [['agent', 'source', 'number']],
      compact: true,
    },
    seen_versions: { columns: { agent: 'text', version: 'integer' }, key: ['agent'], compact: true },
    seen_blocks: {
      columns: {
        agent: 'text',
        node: 'integer',
        version: 'integer',
        size: 'integer',
        oldest: 'integer',
        bytes: 'bytes',
      },
      key: ['agent', 'node', 'version'],
      indexes: [['agent', 'version', 'node']],
    },
  }),
  createIndex('readings', ['event'], sql`recent = 1`),
];
