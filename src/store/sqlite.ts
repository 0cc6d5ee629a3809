import { existsSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../util/errors.js';
import { SECOND } from '../util/time.js';
import { DIALECTS } from './dialect.js';
import { compile, type Query } from './query.js';
import { Conflict, type Results, type Store, storeFailure } from './store.js';

const dialect = DIALECTS.sqlite;

const PRAGMAS = `
  pragma journal_mode = wal;
  -- A commit does not wait for the disk. \`sync\` does, off the main thread.
  pragma synchronous = normal;
  -- Fewer checkpoints write each busy page fewer times.
  pragma wal_autocheckpoint = 4000;
  pragma journal_size_limit = ${64 * 1024 * 1024};
  pragma cache_size = -16000;
  pragma secure_delete = on;`;

const LOCK_WAIT = 2 * SECOND;
const UPKEEP_INTERVAL = SECOND / 4;

export async function openSqlite(file: string): Promise<Store> {
  const database = await attempt(() => connect(file)).catch((error: Error) => {
    throw storeFailure(new Error(`${file}: ${messageOf(error.cause)}`));
  });
  return new SqliteStore(file, database);
}

class SqliteStore implements Store {
  readonly dialect = dialect;
  onReplaced: (() => void) | undefined;

  readonly #statements = new LRUCache<string, { statement: StatementSyncInstance; givesRows: boolean }>({
    max: 500,
    memoMethod: (text) => {
      const statement = this.database.prepare(text);
      return { statement, givesRows: statement.columns().length > 0 };
    },
  });
  readonly #upkeep = setInterval(() => this.#keepUp(), UPKEEP_INTERVAL).unref();
  readonly #inode: number;
  readonly #restores: unknown;
  #hasUnsynced = false;

  constructor(
    private readonly file: string,
    private readonly database: DatabaseSyncInstance,
  ) {
    this.#inode = statSync(file).ino;
    this.#restores = this.#countRestores();
  }

  async all<Row>(query: Query<Row>): Promise<Row[]> {
    return (await this.read([query]))[0];
  }

  read<Queries extends Query[]>(queries: [...Queries]): Promise<Results<Queries>> {
    return attempt(() => this.#transaction('begin', queries) as Results<Queries>);
  }

  write<Queries extends Query[]>(queries: [...Queries]): Promise<Results<Queries>> {
    return attempt(() => {
      this.#requireSameFile();
      this.#hasUnsynced = true;
      return this.#transaction('begin immediate', queries) as Results<Queries>;
    });
  }

  async sync(): Promise<void> {
    this.#hasUnsynced = false;
    try {
      const journal = await open(`${this.file}-wal`, 'r+');
      await journal.datasync().finally(() => journal.close());
    } catch (error) {
      this.#hasUnsynced = true;
      throw storeFailure(error);
    }
  }

  compact(extent: 'journal' | 'whole'): Promise<void> {
    return attempt(() => {
      if (extent === 'whole') this.database.exec('vacuum');
      const [{ busy }] = this.#run('pragma wal_checkpoint(truncate)') as [{ busy: number }];
      if (busy) throw new Error('database is locked');
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#upkeep);
    if (!this.database.isOpen) return;
    if (this.#hasUnsynced) await this.sync().catch(() => {});
    try {
      // The driver lets go of the file only when its statements are collected, which is too late for SQLite to do this.
      this.database.exec('pragma wal_checkpoint(truncate)');
    } catch {
      // The journal then keeps what it holds.
    }
    this.database.close();
  }

  #transaction(begin: string, queries: Query[]): unknown[][] {
    this.#run(begin);
    try {
      this.#refuseIf(this.#countRestores() !== this.#restores, 'restored from a backup');
      const results = queries.map((query) => {
        const { sql: text, values } = compile(query, dialect);
        return this.#run(text, values, query.mustChange);
      });
      this.#run('commit');
      return results;
    } finally {
      if (this.database.isTransaction) this.#run('rollback');
    }
  }

  #run(text: string, values: readonly unknown[] = [], mustChange = false): unknown[] {
    const { statement, givesRows } = this.#statements.get(text) ?? this.#statements.memo(text);
    if (givesRows) return statement.all(...values);
    if (statement.run(...values).changes === 0 && mustChange) throw new Conflict('a row is no longer as it was read');
    return [];
  }

  /** A restore raises this number in the file's header. */
  #countRestores(): unknown {
    return (this.#run('pragma user_version') as { user_version: number }[])[0]?.user_version;
  }

  #requireSameFile(): void {
    const now = statSync(this.file, { throwIfNoEntry: false });
    this.#refuseIf(now?.ino !== this.#inode || now.size === 0, 'removed, emptied or replaced');
  }

  /** What this process has cached of the old store would be wrong for the new one. */
  #refuseIf(isReplaced: boolean, how: string): void {
    if (!isReplaced) return;
    this.onReplaced?.();
    throw new Error(`${this.file} was ${how}`);
  }

  // A failure here is met again, and reported, by the next request.
  #keepUp(): void {
    if (this.#hasUnsynced) this.sync().catch(() => {});
    attempt(() => this.#requireSameFile())
      .then(() => this.read([]))
      .catch(() => {});
  }
}

function connect(file: string): DatabaseSyncInstance {
  // SQLite gives its journal the mode of the database, but would create that readable by all.
  if (!existsSync(file)) writeFileSync(file, '', { mode: 0o600, flag: 'a' });
  const database = new DatabaseSync(file);
  try {
    database.exec(PRAGMAS);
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
      // The driver gives no code for an error in a statement that returns rows.
      const message = messageOf(error);
      if (error instanceof Conflict || message.startsWith('UNIQUE constraint failed')) throw new Conflict(message);
      deadline ??= performance.now() + LOCK_WAIT;
      if (message !== 'database is locked' || performance.now() > deadline) throw storeFailure(error);
    }
    await sleep(pause);
  }
}
