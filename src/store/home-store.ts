import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import type { Home } from '../util/home.js';
import { isPostgresUrl, openStore } from './open.js';
import { settingOf } from './settings.js';
import type { Store } from './store.js';

/** Set while a copy fills a store. Half a store must not serve: it could hold a grant and lack the policy. */
export const COPY_UNDER_WAY = 'copy_under_way';

/** The `aud` of everything signed for a store. Every store that was ever used has this setting. */
export const AUDIENCE = 'audience';

/** An empty file that shows the home to have had this store. */
export function receiptOf({ folder, database }: Home, databaseUrl?: string): string {
  if (databaseUrl === undefined) return `${database}.used`;
  return join(folder, `postgres-${sha256(databaseUrl.replace(/^[^?]*@|\?.*/g, '')).slice(0, 12)}.used`);
}

/** Opens the store of a home. A store that has lost its data must not pass for a new one. */
export async function openHomeStore(home: Home, databaseUrl?: string): Promise<Store> {
  if (databaseUrl !== undefined && !isPostgresUrl(databaseUrl)) {
    throw new ZonegateError('invalid_request', 'The database URL must begin with postgres://');
  }
  const receipt = receiptOf(home, databaseUrl);
  const wasUsed = existsSync(receipt);
  const lost = (): ZonegateError =>
    new ZonegateError(
      'unavailable',
      `The ${databaseUrl ? 'PostgreSQL store' : `store ${home.database}`} is missing or empty, though it has been used. Restore a backup. To start again with no grants and no log, delete ${receipt}`,
    );
  // SQLite would delete the journal of an empty file, and that may be all that is left.
  if (wasUsed && !databaseUrl && !statSync(home.database, { throwIfNoEntry: false })?.size) throw lost();

  const store = await openStore(databaseUrl ?? home.database);
  try {
    if ((await settingOf(store, COPY_UNDER_WAY)) !== undefined) {
      throw new ZonegateError(
        'unavailable',
        'A copy into this store has not finished. Run "zonegate store copy" again',
      );
    }
    if (wasUsed && (await settingOf(store, AUDIENCE)) === undefined) throw lost();
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

export function noteStoreUsed(home: Home, databaseUrl?: string): void {
  const receipt = receiptOf(home, databaseUrl);
  if (!existsSync(receipt)) writeFileSync(receipt, '');
}
