import { sql } from 'kysely';
import { rawQuery } from '../query.js';
import { addColumns, createIndex, createTables, type Migration } from './steps.js';

/** Adds whom a session serves, whose a record is, and what was erased. */
export const subjects: Migration = (store) => [
  ...addColumns(store, 'sessions', { subject: 'text' }),
  ...addColumns(store, 'records', { subject: 'text' }),
  createIndex('sessions', ['subject', 'agent'], sql`subject <> ''`),
  createIndex('sessions', ['parent', 'agent'], sql`parent is not null`),
  createIndex('records', ['subject', 'agent', 'key'], sql`subject <> ''`),
  ...createTables(store, {
    erasures: { columns: { digest: 'text', agents: 'text', at: 'integer' }, key: ['digest', 'agents'] },
  }),
  rawQuery(sql`insert into settings (name, value) select 'has_remains', '' where exists (select 1 from settings)`),
];
