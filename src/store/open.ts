import { migrate } from './migrate.js';
import type { Store } from './store.js';

export function isPostgresUrl(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location);
}

/** Opens a PostgreSQL URL or a SQLite file, at the newest schema. */
export async function openStore(location: string): Promise<Store> {
  const store = isPostgresUrl(location)
    ? (await import('./postgres.js')).openPostgres(location)
    : await (await import('./sqlite.js')).openSqlite(location);
  try {
    await migrate(store);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
