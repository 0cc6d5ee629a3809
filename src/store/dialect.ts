import {
  type DatabaseIntrospector,
  type DialectAdapter,
  DummyDriver,
  Kysely,
  type QueryCompiler,
  type RawBuilder,
} from 'kysely';
import type { Tables } from './tables.js';

/** The few places where SQLite and PostgreSQL spell a thing differently. */
export interface Dialect {
  readonly name: 'sqlite' | 'postgres';
  /** Builds and compiles queries. It has no connection: a `Store` runs them. */
  readonly db: Kysely<Tables>;
  /** A text column that compares by bytes. */
  readonly textType: string;
  readonly compactTable: string;
  /** A table with a `value` row for each item, so that one statement serves lists of any length. */
  each<Item extends string | number>(
    items: Item[],
    type: Item extends string ? 'text' : 'integer',
  ): RawBuilder<{ value: Item }>;
  /** Selects a row if the table exists. */
  tableNamed(name: string): RawBuilder<unknown>;
}

export function builderFor(
  Adapter: new () => DialectAdapter,
  Introspector: new (db: Kysely<unknown>) => DatabaseIntrospector,
  Compiler: new () => QueryCompiler,
): Kysely<Tables> {
  return new Kysely({
    dialect: {
      createAdapter: () => new Adapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (db) => new Introspector(db),
      createQueryCompiler: () => new Compiler(),
    },
  });
}
