import { type Compilable, type Kysely, sql } from 'kysely';
import type { Dialect } from './dialect.js';

interface ColumnValues {
  text: string;
  integer: number;
  'text?': string | null;
  'integer?': number | null;
}
type Columns = Record<string, keyof ColumnValues>;

/** One step of a migration. It sees no table types, since those describe only the newest schema. */
export type SchemaStep = (db: Kysely<unknown>, dialect: Dialect) => Compilable[];

export interface Table<C extends Columns> {
  columns: C;
  key: (keyof C & string)[];
  indexes?: (keyof C & string)[][];
  unique?: (keyof C & string)[];
  /** Rows are small, so they are kept in key order with no second tree. */
  compact?: boolean;
}

export type RowOf<T> = T extends Table<infer C> ? { [Name in keyof C]: ColumnValues[C[Name]] } : never;
export type RowsOf<Tables> = { [Name in keyof Tables]: RowOf<Tables[Name]> };

export function table<const C extends Columns>(definition: Table<C>): Table<C> {
  return definition;
}

type AnyTable = Omit<Table<Columns>, 'key' | 'indexes' | 'unique'> & {
  key: string[];
  indexes?: string[][];
  unique?: string[];
};

export function createTables(tables: Record<string, AnyTable>): SchemaStep {
  return (db, dialect) =>
    Object.entries(tables).flatMap(([name, { columns, key, indexes = [], unique, compact }]) => {
      let create = db.schema.createTable(name).addPrimaryKeyConstraint(`${name}_key`, key as never[]);
      for (const [column, type] of Object.entries(columns)) {
        const sqlType = sql.raw(type.startsWith('text') ? dialect.textType : 'bigint');
        create = create.addColumn(column, sqlType, (built) => (type.endsWith('?') ? built : built.notNull()));
      }
      if (unique) create = create.addUniqueConstraint(`${name}_unique`, unique as never[]);
      if (compact) create = create.modifyEnd(sql.raw(dialect.compactTable));
      const indexOf = (on: string[]): Compilable =>
        db.schema
          .createIndex(`${name}_${on.join('_')}`)
          .on(name)
          .columns(on);
      return [create, ...indexes.map(indexOf)];
    });
}
