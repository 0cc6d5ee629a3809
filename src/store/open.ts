import { HOUR } from '../util/time.js';
import { isCurrent, migrate } from './migrate.js';
import type { Store } from './store.js';

export function isPostgresUrl(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location);
}

/** Opens a PostgreSQL URL or a SQLite file, at the newest schema. */
export async function openStore(location: string): Promise<Store> {
  const store = await connectTo(location);
  try {
    if (await isCurrent(store)) return store;
    // To upgrade a large store takes longer than a request may wait.
    const patient = isPostgresUrl(location) ? await connectTo(location, HOUR) : undefined;
    await migrate(patient ?? store).finally(() => patient?.close());
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function connectTo(location: string, answerWithin?: number): Promise<Store> {
  if (isPostgresUrl(location)) return (await import('./postgres/store.js')).openPostgres(location, answerWithin);
  return (await import('./sqlite.js')).openSqlite(location);
}
