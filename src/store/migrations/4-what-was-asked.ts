import { sql } from 'kysely';
import { rawQuery } from '../query.js';
import { addColumns, createIndex, createTables, type Migration, step } from './steps.js';
/** Adds what sessions were asked and have read, the names of rows, and the source and age of what D2 holds. */
export const whatWasAsked: Migration = (store) => [
  ...addColumns(store, 'sessions', { state: 'text', version: 'integer' }),
  ...createTables(store, {
    untrusted: {
      columns: { digest: 'integer', source: 'integer', event: 'text', seen: 'integer' },
      key: ['digest', 'source'],
      compact: true,
    },
    row_names: {
      columns: { key: 'text', row: 'text', record: 'text', expires_at: 'integer' },
      key: ['key', 'row', 'record'],
      compact: true,
    },
  }),
  // Nothing tells which of the old values the agent wrote down, so they are all kept.
  rawQuery(sql`insert into untrusted (digest, source, event, seen) select mark, 0, event, 999999 from marks`),
  step((db) => db.schema.dropTable('marks')),
  createIndex('untrusted', ['source'], sql`seen = 999999 and source > 0`),
  createIndex('vouches', ['record'], sql`origin = 'trusted' and record <> ''`),
  // Nor who could see what a session has read, so it counts as private.
  rawQuery(sql`
    insert into sessions (agent, name, state, version)
    select agent, session, '{"untrusted":true,"private":{"readers":[],"unseen":{},"first":{"id":"' || max(id) ||
      '","session":"","at":"1970-01-01T00:00:00.000Z","name":"what was read before the upgrade"}}}', 1
    from events where type <> 'user_message' group by agent, session
    on conflict (agent, name) do update set state = excluded.state, version = 1`),
];
