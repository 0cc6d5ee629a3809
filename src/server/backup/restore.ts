import { chmodSync, copyFileSync, existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { noteStoreUsed, receiptOf } from '../../store/home-store.js';
import { openStore } from '../../store/open.js';
import { copySqliteFile, tablesIn, withSqliteFile } from '../../store/snapshot.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import type { Home } from '../../util/home.js';
import { carryOverEndings } from './endings.js';

const SQLITE_FILES = ['-wal', '-shm', ''];

/** Makes a backup the home's store, and keeps the old one beside it. Running sidecars notice, and open it anew. */
export async function restoreBackup(home: Home, file: string, warn: (message: string) => void): Promise<void> {
  const staged = `${home.database}.restoring-${process.pid}`;
  const aside = `${home.database}.replaced-${Date.now()}`;
  try {
    const key = await stage(file, staged);
    if (key !== null && !existsSync(home.keyFile)) writeFileSync(home.keyFile, key, { mode: 0o600 });

    const damage = await damageTo(home.database);
    if (damage === undefined) await replaceContents(home, staged, aside);
    else {
      if (existsSync(home.database) || existsSync(receiptOf(home))) {
        warn(
          `What was revoked or spent since the backup may be live again, as the old store cannot be read. ${damage}`,
        );
      }
      for (const suffix of SQLITE_FILES)
        if (existsSync(home.database + suffix)) renameSync(home.database + suffix, aside + suffix);
      await copySqliteFile(staged, `${staged}.whole`);
      renameSync(`${staged}.whole`, home.database);
    }
    noteStoreUsed(home);
  } finally {
    for (const suffix of [...SQLITE_FILES, '.used']) rmSync(staged + suffix, { force: true });
  }
}

/** Copies and checks a backup, and brings the copy to the newest format. Gives the key file that it held. */
async function stage(file: string, staged: string): Promise<string | null> {
  try {
    copyFileSync(file, staged);
    chmodSync(staged, 0o600);
    const key = await withSqliteFile(staged, (database) => {
      requireIntact(database);
      const stored = database.prepare('select user_key from backup').get().user_key as string | null;
      database.exec('drop table backup');
      return stored;
    });
    await (await openStore(staged)).close();
    return key;
  } catch (error) {
    throw new ZonegateError(
      'invalid_file',
      `Cannot restore from ${file}: ${messageOf(error).replace(`${staged}: `, '')}`,
    );
  }
}

function requireIntact(database: DatabaseSyncInstance): void {
  if (database.prepare('pragma integrity_check').get().integrity_check !== 'ok') throw new Error('it is damaged');
}

/** Why a store cannot be read, if it cannot. A store that is only busy or too new is an error. */
async function damageTo(file: string): Promise<string | undefined> {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return `${file} is missing or empty`;
  const damage = await withSqliteFile(file, requireIntact).then(() => undefined, messageOf);
  if (damage === undefined) await (await openStore(file)).close();
  return damage;
}

/** One transaction, so that nothing can be revoked between the look at the old store and its end. */
function replaceContents(home: Home, staged: string, aside: string): Promise<void> {
  return withSqliteFile(home.database, async (database) => {
    database.exec('pragma synchronous = full; begin immediate');
    await copySqliteFile(home.database, aside);
    await carryOverEndings(home, staged);

    database.prepare('attach ? as restored').run(staged);
    for (const table of tablesIn(database)) {
      database.exec(`delete from main."${table}"; insert into main."${table}" select * from restored."${table}"`);
    }
    const restores = database.prepare('pragma main.user_version').get().user_version;
    database.exec(`pragma main.user_version = ${restores + 1}; commit`);
  });
}
