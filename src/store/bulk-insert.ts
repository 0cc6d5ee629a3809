import { sql } from 'kysely';
import { type Query, statement } from './query.js';
import type { Tables } from './tables.js';

/** One statement that inserts any number of rows, and passes over those whose key is taken. */
export function bulkInsert<Name extends keyof Tables>(
  table: Name,
  texts: (keyof Tables[Name] & string)[],
  integers: (keyof Tables[Name] & string)[] = [],
): (rows: Tables[Name][]) => Query {
  const columns = [...texts, ...integers];
  const insert = statement((db, p: { rows: string[] }, { each, jsonItem }) => {
    const values = columns.map((_, n) => (n < texts.length ? jsonItem(n) : sql`cast(${jsonItem(n)} as bigint)`));
    const text = sql`
      insert into ${sql.table(table)} (${sql.join(columns.map((column) => sql.ref(column)))})
      select ${sql.join(values)} from ${each(p.rows, 'text')} as given where true
      on conflict do nothing`;
    return { compile: () => text.compile(db) };
  });
  return (rows) => insert({ rows: rows.map((row) => JSON.stringify(columns.map((column) => row[column]))) });
}
