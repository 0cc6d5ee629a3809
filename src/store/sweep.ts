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

type Rest = () => Promise<unknown>;

/** Conditions that each take the next run of a table's keys, so that no statement takes long. */
async function* runsOfKeys(
  store: Store,
  { table, key, rows = 2000 }: { table: string; key: string[]; rows?: number },
  rest: Rest,
): AsyncGenerator<RawBuilder<boolean>> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  for (let after = sql<boolean>`true`; ; await rest()) {
    const [last] = await store.all(
      rawQuery(sql<Record<string, unknown>>`
        select ${columns} from ${sql.table(table)} where ${after} order by ${columns} limit 1 offset ${sql.lit(rows)}`),
    );
    const bound = last && sql.join(key.map((column) => last[column]));
    yield bound ? sql`${after} and (${columns}) <= (${bound})` : after;
    if (!bound) return;
    after = sql`(${columns}) > (${bound})`;
  }
}

/** Deletes the stale rows. No index orders these tables by age, since that would slow each check. */
export async function sweep(store: Store, swept: Sweep, rest: Rest = nextTurn): Promise<void> {
  for await (const run of runsOfKeys(store, swept, rest))
    await store.write([rawQuery(sql`delete from ${sql.table(swept.table)} where ${run} and ${swept.stale}`)]);
}

/** The rows of a whole table that pass `test`, a few at a time. */
export async function* rowsWhere<Name extends keyof Tables>(
  store: Store,
  table: Name,
  key: (keyof Tables[Name] & string)[],
  test: (row: Tables[Name]) => boolean,
): AsyncGenerator<Tables[Name][]> {
  for await (const run of runsOfKeys(store, { table, key, rows: 250 }, nextTurn)) {
    const rows = await store.all(rawQuery(sql<Tables[Name]>`select * from ${sql.table(table)} where ${run}`));
    const passing = rows.filter(test);
    if (passing.length > 0) yield passing;
  }
}
