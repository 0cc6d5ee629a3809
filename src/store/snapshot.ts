import { existsSync, rmSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { messageOf, ZonegateError } from '../errors.js';

/** Runs `work` on a SQLite file, outside the `Store` seam: for what only a whole file can do. */
export async function withSqliteFile<Result>(
  file: string,
  work: (database: Database.Database) => Result,
): Promise<Awaited<Result>> {
  if (!existsSync(file)) throw new ZonegateError('invalid_file', `There is no store at ${file}`);
  const database = new Database(file);
  try {
    return await work(database);
  } catch (error) {
    if (error instanceof Database.SqliteError) throw new ZonegateError('invalid_file', `${file}: ${error.message}`);
    throw error;
  } finally {
    database.close();
  }
}

/** Copies a SQLite store as it is at one moment, while sidecars go on writing to it. It never replaces a file. */
export async function snapshot(file: string, copy: string): Promise<void> {
  try {
    writeFileSync(copy, '', { mode: 0o600, flag: 'wx' });
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot create ${copy}: ${messageOf(error)}`);
  }
  await withSqliteFile(file, (database) => database.prepare('vacuum into ?').run(copy)).catch((error: unknown) => {
    rmSync(copy);
    throw error;
  });
}
