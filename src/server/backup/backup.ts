import { existsSync, readFileSync } from 'node:fs';
import { openHomeStore } from '../../store/home-store.js';
import { copySqliteFile, withSqliteFile } from '../../store/snapshot.js';
import type { Home } from '../../util/home.js';

/** A backup is one SQLite file: the store, and a table `backup` with the user's key, still encrypted. */
export async function backUp(home: Home, file: string): Promise<void> {
  await (await openHomeStore(home)).close();
  await copySqliteFile(home.database, file);
  const key = existsSync(home.keyFile) ? readFileSync(home.keyFile, 'utf8') : null;
  await withSqliteFile(file, (database) => {
    database.exec('create table backup (user_key text)');
    database.prepare('insert into backup values (?)').run(key);
  });
}
