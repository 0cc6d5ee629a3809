import { closeSync, openSync } from 'node:fs';
import Database from 'better-sqlite3';
import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { builderFor, type Dialect } from './dialect.js';
import { compile, type Query } from './query.js';
import { Conflict, type Results, type Store, storeFailure } from './store.js';

const dialect: Dialect = {
  name: 'sqlite',
  db: builderFor(SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler),
  textType: 'text',
  compactTable: 'without rowid',
  each: (items) => sql`json_each(${items})`,
  tableNamed: (name) => sql`select 1 from sqlite_master where type = 'table' and name = ${name}`,
};

const LOCK_WAIT_MS = 2000;
const TAKEN_KEY = new Set(['SQLITE_CONSTRAINT_PRIMARYKEY', 'SQLITE_CONSTRAINT_UNIQUE']);

export function openSqlite(file: string): Store {
  const database = translatingErrors(() => connect(file));
  const prepared = new LRUCache<string, Database.Statement>({ max: 500, memoMethod: (text) => database.prepare(text) });

  function run(query: Query): unknown[] {
    const { sql: text, values } = compile(query, dialect);
    const statement = prepared.get(text) ?? prepared.memo(text);
    if (statement.reader) return statement.all(values);
    statement.run(values);
    return [];
  }
  const transaction = database.transaction((queries: Query[]) => queries.map(run));

  return {
    dialect,
    all: async <Row>(query: Query<Row>) => translatingErrors(() => run(query) as Row[]),
    read: async (queries) => translatingErrors(() => transaction.deferred(queries) as Results<typeof queries>),
    write: async (queries) => translatingErrors(() => transaction.immediate(queries) as Results<typeof queries>),
    close: async () => void database.close(),
  };
}

function connect(file: string): Database.Database {
  // SQLite gives its journal the mode of the database, but would create that readable by all.
  closeSync(openSync(file, 'a', 0o600));
  const database = new Database(file, { timeout: LOCK_WAIT_MS });
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = NORMAL');
  return database;
}

function translatingErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const isTaken = error instanceof Database.SqliteError && TAKEN_KEY.has(error.code);
    throw isTaken ? new Conflict(error.message) : storeFailure(error);
  }
}
