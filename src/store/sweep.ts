import { setImmediate as nextTurn } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import { rawQuery } from './query.js';
import type { Store } from './store.js';
import type { Tables } from './tables.js';

/** Rows that have served their purpose, in a table that is walked in the order of its `key`. */
export type Sweep = { [Name in keyof Tables]: { table: Name; key: (keyof Tables[Name] & string)[] } }[keyof Tables] & {
  stale: RawBuilder<boolean>;
  /** How many rows are read in one write. */
  rows?: number;
};

/** No index orders these tables by age, since that would slow each check. So each step takes the next run of keys. */
export async function sweep(
  store: Store,
  { table, key, stale, rows = 2000 }: Sweep,
  rest: () => Promise<unknown> = nextTurn,
): Promise<void> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  for (let after = sql`true`; ; await rest()) {
    const [last] = await store.all(
      rawQuery(sql<Record<string, unknown>>`
        select ${columns} from ${sql.table(table)} where ${after} order by ${columns} limit 1 offset ${sql.lit(rows)}`),
    );
    const bound = last && sql.join(key.map((column) => last[column]));
    const upTo = bound ? sql`(${columns}) <= (${bound})` : sql`true`;
    await store.write([rawQuery(sql`delete from ${sql.table(table)} where ${after} and ${upTo} and ${stale}`)]);
    if (!bound) return;
    after = sql`(${columns}) > (${bound})`;
  }
}
