import { type RawBuilder, sql } from 'kysely';
import { type Query, rawQuery } from './query.js';

/** The first text after all that start with `prefix`, which ends in an ASCII sign. */
function endOf(prefix: string): string {
  return prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
}

/** As a range, which both databases look up in an index. */
export function startsWith(column: string, prefix: string): RawBuilder<boolean> {
  return sql`${sql.ref(column)} >= ${prefix} and ${sql.ref(column)} < ${endOf(prefix)}`;
}

interface Keys {
  table: string;
  column: string;
  /** It fixes the columns that come before `column` in the index. */
  where?: RawBuilder<boolean>;
  prefix?: string;
  limit: number;
}

/** The first different values of an indexed column, at one look-up each. `distinct` would read every row. */
export function distinctKeys({ table, column, where = sql`true`, prefix, limit }: Keys): Query<{ name: string }> {
  const key = sql.ref(column);
  const isBelowEnd = prefix ? sql`${key} < ${endOf(prefix)}` : sql`true`;
  const first = (from: RawBuilder<unknown>) =>
    sql`(select min(${key}) from ${sql.table(table)} where ${where} and ${from} and ${isBelowEnd})`;
  return rawQuery(sql<{ name: string }>`
    with recursive found(name) as (
      select ${first(sql`${key} >= ${prefix ?? ''}`)}
      union all select ${first(sql`${key} > found.name`)} from found where name is not null
    ) select name from found where name is not null limit ${sql.lit(limit)}`);
}
