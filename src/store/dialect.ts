import {
  type DatabaseIntrospector,
  type DialectAdapter,
  DummyDriver,
  Kysely,
  LimitNode,
  OperationNodeTransformer,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryCompiler,
  type RawBuilder,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
  ValueNode,
} from 'kysely';
import type { Tables } from './tables.js';

/** The few places where SQLite and PostgreSQL spell a thing differently. */
export interface Dialect {
  readonly name: 'sqlite' | 'postgres';
  /** Builds and compiles queries. It has no connection: a `Store` runs them. */
  readonly db: Kysely<Tables>;
  /** A text column that compares by bytes. */
  readonly textType: string;
  readonly bytesType: string;
  readonly compactTable: string;
  /** A table with a `value` row for each item, so that one statement serves lists of any length. */
  each<Item extends string | number>(
    items: Item[],
    type: Item extends string ? 'text' : 'integer',
  ): RawBuilder<{ value: Item }>;
  /** The same texts, for the right side of `in`. */
  among(items: string[]): RawBuilder<string>;
  /** The text of an item of the JSON list in the column `value`. */
  jsonItem(index: number): RawBuilder<string>;
  /** Selects a row if the table exists. */
  tableNamed(name: string): RawBuilder<unknown>;
}

/** SQLite prepares a statement afresh each time that its `limit` is bound, so a constant one goes into the text. */
class InlineLimits extends OperationNodeTransformer {
  protected override transformLimit(node: LimitNode): LimitNode {
    const { limit } = node;
    return ValueNode.is(limit) && typeof limit.value === 'number'
      ? LimitNode.create(ValueNode.createImmediate(limit.value))
      : node;
  }
}

function builderFor(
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
    plugins: [
      {
        transformQuery: ({ node }) => new InlineLimits().transformNode(node),
        transformResult: async ({ result }) => result,
      },
    ],
  });
}

export const DIALECTS: Record<Dialect['name'], Dialect> = {
  sqlite: {
    name: 'sqlite',
    db: builderFor(SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler),
    textType: 'text',
    bytesType: 'blob',
    compactTable: 'without rowid',
    each: (items) => sql`json_each(${items})`,
    among: (items) => sql`(select value from json_each(${items}))`,
    jsonItem: (index) => sql`value ->> ${sql.lit(index)}`,
    tableNamed: (name) => sql`select 1 from sqlite_master where type = 'table' and name = ${name}`,
  },
  postgres: {
    name: 'postgres',
    db: builderFor(PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler),
    textType: 'text collate "C"',
    bytesType: 'bytea',
    compactTable: '',
    each: (items, type) =>
      sql`(select cast(item as ${sql.raw(type === 'text' ? 'text' : 'bigint')}) as value from json_array_elements_text(${items}) as item)`,
    among: (items) => sql`(select json_array_elements_text(${items}))`,
    jsonItem: (index) => sql`cast(value as json) ->> ${sql.lit(index)}`,
    tableNamed: (name) => sql`select 1 where to_regclass(${name}) is not null`,
  },
};
