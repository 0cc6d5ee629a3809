import { rmSync } from 'node:fs';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { ZonegateError } from '../util/errors.js';
import { COPY_UNDER_WAY } from './home-store.js';
import { type Query, query } from './query.js';
import { changeSetting, settingOf } from './settings.js';
import { copySqliteFile, tablesIn, withSqliteFile } from './snapshot.js';
import { untyped } from './statements.js';
import type { Store } from './store.js';

type Row = Record<string, unknown>;

const ROWS_A_WRITE = 1000;
const CHARS_A_WRITE = 4 * 1024 * 1024;

/** Copies every table of a SQLite store, at the newest schema, into an unused store. Gives the number of rows. */
export async function copyStore(
  file: string,
  destination: Store,
  onProgress: (table: string) => void,
): Promise<number> {
  const isRetry = (await settingOf(destination, COPY_UNDER_WAY)) !== undefined;
  const used = await destination.all(query((db) => db.selectFrom('audit').select('id').limit(1)));
  if (used.length > 0 && !isRetry)
    throw new ZonegateError('conflict', 'The destination is in use. Copy into an empty database');

  const still = `${file}.copying-${process.pid}`;
  await copySqliteFile(file, still);
  try {
    return await withSqliteFile(still, async (source) => {
      const tables = tablesIn(source);
      await destination.write([
        ...tables.map((table) => query((db) => untyped(db).deleteFrom(table))),
        ...changeSetting(COPY_UNDER_WAY, ''),
      ]);
      let copied = 0;
      for (const table of tables) {
        onProgress(table);
        for (const rows of batchesOf(source, table)) {
          await destination.write([insert(table, rows)]);
          copied += rows.length;
        }
      }
      await destination.write(changeSetting(COPY_UNDER_WAY));
      return copied;
    });
  } finally {
    rmSync(still);
  }
}

function insert(table: string, rows: Row[]): Query {
  return query((db) => untyped(db).insertInto(table).values(rows));
}

// The driver frees a statement that nothing refers to, even while its rows are being read.
const beingRead = new Set<unknown>();

function* batchesOf(source: DatabaseSyncInstance, table: string): Generator<Row[]> {
  const all = source.prepare(`select * from "${table}"`);
  beingRead.add(all);
  let rows: Row[] = [];
  let chars = 0;
  for (const row of all.iterate() as Iterable<Row>) {
    rows.push(row);
    for (const value of Object.values(row)) chars += (value instanceof Uint8Array ? value : String(value)).length;
    if (rows.length < ROWS_A_WRITE && chars < CHARS_A_WRITE) continue;
    yield rows;
    rows = [];
    chars = 0;
  }
  beingRead.delete(all);
  if (rows.length > 0) yield rows;
}
