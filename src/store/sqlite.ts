import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../errors.js';
import { SECOND } from '../time.js';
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

const LOCK_WAIT = 2 * SECOND;
const TAKEN_KEY = new Set(['SQLITE_CONSTRAINT_PRIMARYKEY', 'SQLITE_CONSTRAINT_UNIQUE']);

export async function openSqlite(file: string): Promise<Store> {
  const database = await attempt(() => connect(file)).catch((error: Error) => {
    throw storeFailure(new Error(`${file}: ${messageOf(error.cause)}`));
  });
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
    all: <Row>(query: Query<Row>) => attempt(() => run(query) as Row[]),
    read: (queries) => attempt(() => transaction.deferred(queries) as Results<typeof queries>),
    write: (queries) => attempt(() => transaction.immediate(queries) as Results<typeof queries>),
    close: async () => void database.close(),
  };
}

function connect(file: string): Database.Database {
  // SQLite gives its journal the mode of the database, but would create that readable by all.
  if (!existsSync(file)) writeFileSync(file, '', { mode: 0o600, flag: 'a' });
  const database = new Database(file, { timeout: 0 });
  try {
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    // Fewer checkpoints write each busy page fewer times.
    database.pragma('wal_autocheckpoint = 4000');
    database.pragma(`journal_size_limit = ${64 * 1024 * 1024}`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Waits for a lock between tries. SQLite's own wait would stop every other request meanwhile. */
async function attempt<T>(work: () => T): Promise<T> {
  for (let deadline: number | undefined, pause = 1; ; pause = Math.min(2 * pause, 16)) {
    try {
      return work();
    } catch (error) {
      const code = error instanceof Database.SqliteError ? error.code : '';
      if (TAKEN_KEY.has(code)) throw new Conflict(messageOf(error));
      deadline ??= performance.now() + LOCK_WAIT;
      if (!code.startsWith('SQLITE_BUSY') || performance.now() > deadline) throw storeFailure(error);
    }
    await sleep(pause);
  }
}
