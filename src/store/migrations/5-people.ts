import { sql } from 'kysely';
import { rawQuery } from '../query.js';
import { addColumns, type Migration } from './steps.js';

/** Adds the limits of keys and tokens, grants for groups of agents, and people who sign in. */
export const people: Migration = (store) => [
  ...addColumns(store, 'tokens', { agents: 'text?' }),
  rawQuery(sql`update tokens set agents = '["*"]' where agent is null and scope in ('admin', 'auditor')`),
];
