import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf, ZonegateError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { SECOND } from '../util/time.js';

/** Runs `work` on a SQLite file, outside the `Store` seam: for what only a whole file can do. */
export async function withSqliteFile<Result>(
  file: string,
  work: (database: DatabaseSyncInstance) => Result,
): Promise<Awaited<Result>> {
  if (!existsSync(file)) throw new ZonegateError('invalid_file', `There is no store at ${file}`);
  const database = new DatabaseSync(file, { timeout: 5 * SECOND });
  try {
    return await work(database);
  } catch (error) {
    if (isObject(error) && error.code === 'ERR_SQLITE_ERROR')
      throw new ZonegateError('invalid_file', `${file}: ${error.message}`);
    throw error;
  } finally {
    database.close();
  }
}

/** Copies a SQLite store as it is at one moment, but for the secrets of waiting calls. It never replaces a file. */
export async function copySqliteFile(file: string, copy: string): Promise<void> {
  try {
    writeFileSync(copy, '', { mode: 0o600, flag: 'wx' });
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot create ${copy}: ${messageOf(error)}`);
  }
  try {
    await withSqliteFile(file, (database) => database.prepare('vacuum into ?').run(copy));
    await withSqliteFile(copy, (database) => database.exec('pragma secure_delete = on; delete from sealed_calls'));
  } catch (error) {
    rmSync(copy);
    throw error;
  }
}

/** The tables that hold a store's data. */
export function tablesIn(database: DatabaseSyncInstance): string[] {
  const tables = database.prepare("select name from sqlite_master where type = 'table' and name <> 'migrations'");
  return tables.all().map(({ name }) => name);
}
