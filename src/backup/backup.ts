import { existsSync, readFileSync } from 'node:fs';
import type { Home } from '../home.js';
import { openHomeStore } from '../store/home-store.js';
import { snapshot, withSqliteFile } from '../store/snapshot.js';

/** A backup is one SQLite file: the store, and a table `backup` with the user's key, still encrypted. */
export async function backUp(home: Home, file: string): Promise<void> {
  await (await openHomeStore(home)).close();
  await snapshot(home.database, file);
  const key = existsSync(home.keyFile) ? readFileSync(home.keyFile, 'utf8') : null;
  await withSqliteFile(file, (database) => {
    database.exec('create table backup (user_key text)');
    database.prepare('insert into backup values (?)').run(key);
  });
}
