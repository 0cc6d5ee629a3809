import { type Compilable, type Kysely, type RawBuilder, sql } from 'kysely';
import { type Query, query } from '../query.js';
import type { Store } from '../store.js';

/** Gives the writes that take a store to the next version. It uses none of today's row types, which may change. */
export type Migration = (store: Store) => Query[] | Promise<Query[]>;

type Columns = Record<string, `${'text' | 'integer' | 'bytes'}${'' | '?'}`>;

interface Table {
  columns: Columns;
  key: string[];
  indexes?: string[][];
  unique?: string[];
  /** Rows are small, so they are kept in key order with no second tree. */
  compact?: boolean;
}

export function step(build: (db: Kysely<unknown>) => Compilable): Query {
  return query((db) => build(db as Kysely<unknown>));
}

function typeOf({ dialect }: Store, type: Columns[string]): RawBuilder<unknown> {
  return sql.raw(type.startsWith('text') ? dialect.textType : type.startsWith('bytes') ? dialect.bytesType : 'bigint');
}

export function createTables(store: Store, tables: Record<string, Table>): Query[] {
  return Object.entries(tables).flatMap(([name, { columns, key, indexes = [], unique, compact }]) => {
    let create = store.dialect.db.schema.createTable(name).addPrimaryKeyConstraint(`${name}_key`, key as never[]);
    for (const [column, type] of Object.entries(columns)) {
      create = create.addColumn(column, typeOf(store, type), (built) => (type.endsWith('?') ? built : built.notNull()));
    }
    if (unique) create = create.addUniqueConstraint(`${name}_unique`, unique as never[]);
    if (compact) create = create.modifyEnd(sql.raw(store.dialect.compactTable));
    return [step(() => create), ...indexes.map((on) => createIndex(name, on))];
  });
}

/** @param where Only the rows that meet it are indexed. */
export function createIndex(table: string, on: string[], where?: RawBuilder<boolean>): Query {
  return step((db) => {
    const index = db.schema
      .createIndex(`${table}_${on.join('_')}`)
      .on(table)
      .columns(on);
    return where ? index.where(where) : index;
  });
}

/** The rows that are there already get null, 0 or the empty text. */
export function addColumns(store: Store, table: string, columns: Columns): Query[] {
  return Object.entries(columns).map(([column, type]) =>
    step((db) =>
      db.schema
        .alterTable(table)
        .addColumn(column, typeOf(store, type), (built) =>
          type.endsWith('?') ? built : built.notNull().defaultTo(type === 'text' ? '' : 0),
        ),
    ),
  );
}
