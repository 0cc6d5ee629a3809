import { sql } from 'kysely';
import { rawQuery } from '../query.js';
import { addColumns, createTables, type Migration } from './steps.js';

/** Adds the limits of keys and tokens, grants for groups of agents, and people who sign in. */
export const people: Migration = (store) => [
  ...addColumns(store, 'keys', { owner: 'integer', agents: 'text', purposes: 'text', person: 'text?' }),
  rawQuery(sql`update keys set owner = 1, agents = '["*"]', purposes = '["grants","approvals","memory"]'`),
  ...addColumns(store, 'tokens', { agents: 'text?', person: 'text?', key: 'text?' }),
  rawQuery(sql`update tokens set agents = '["*"]' where agent is null and scope in ('admin', 'auditor')`),
  ...addColumns(store, 'grants', { group_prefix: 'text?' }),
  ...createTables(store, {
    group_changes: { columns: { id: 'integer', count: 'integer' }, key: ['id'] },
    logins: { columns: { token: 'text', sealed: 'text', at: 'integer', asked_at: 'integer' }, key: ['token'] },
    providers: {
      columns: { id: 'text', signer: 'text', terms: 'text', created_at: 'integer', revoked_at: 'integer?' },
      key: ['id'],
    },
  }),
  rawQuery(sql`insert into group_changes (id, count) values (1, 0)`),
  // Whoever signed a star for this store until now did not mean a group.
  rawQuery(sql`
    insert into settings (name, value)
    select 'groups_since', ${sql.lit(String(Math.floor(Date.now() / 1000)))} where exists (select 1 from settings)`),
];
