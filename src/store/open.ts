import { migrate } from './migrate.js';
import { openSqlite } from './sqlite.js';
import type { Store } from './store.js';

/** Opens a SQLite file at the newest schema. */
export async function openStore(location: string): Promise<Store> {
  const store = openSqlite(location);
  try {
    await migrate(store);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
