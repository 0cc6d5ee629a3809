import { chmodSync, copyFileSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { type App, openApp } from '../app.js';
import { messageOf, ZonegateError } from '../errors.js';
import type { Home } from '../home.js';
import { openStore } from '../store/open.js';
import { query } from '../store/query.js';
import { withSqliteFile } from '../store/snapshot.js';
import type { Store } from '../store/store.js';

const stagedIn = ({ database }: Home): string => `${database}.restored`;

/** Checks a backup and puts it beside the store. The store is untouched until `finishRestore`. */
export async function stageRestore(home: Home, file: string): Promise<void> {
  const draft = `${stagedIn(home)}-${process.pid}`;
  try {
    copyFileSync(file, draft);
    chmodSync(draft, 0o600);
    const key = await withSqliteFile(draft, (database) => {
      if (database.prepare('pragma integrity_check').get().integrity_check !== 'ok') throw new Error('it is damaged');
      const stored = database.prepare('select user_key from backup').get().user_key as string | null;
      database.exec('drop table backup');
      return stored;
    });
    await (await openStore(draft)).close();
    if (key !== null && !existsSync(home.keyFile)) writeFileSync(home.keyFile, key, { mode: 0o600 });
    renameSync(draft, stagedIn(home));
  } catch (error) {
    rmSync(draft, { force: true });
    throw new ZonegateError(
      'invalid_file',
      `Cannot restore from ${file}: ${messageOf(error).replace(`${draft}: `, '')}`,
    );
  }
}

export function isRestoreStaged(home: Home): boolean {
  return existsSync(stagedIn(home));
}

/** Makes a staged backup the store, and keeps the old one beside it. No sidecar may have the store open. */
export async function finishRestore(home: Home, warn: (message: string) => void): Promise<void> {
  if (!isRestoreStaged(home)) return;
  if (existsSync(home.database)) {
    await keepEnded(home).catch((error: unknown) =>
      warn(
        `What was revoked or spent since the backup may be live again, as the old store cannot be read. ${messageOf(error)}`,
      ),
    );
    const aside = `${home.database}.replaced-${Date.now()}`;
    for (const suffix of ['-wal', '-shm', ''])
      if (existsSync(home.database + suffix)) renameSync(home.database + suffix, aside + suffix);
  }
  renameSync(stagedIn(home), home.database);
}

/** Revokes in the backup whatever has been revoked or spent since it was made. */
async function keepEnded(home: Home): Promise<void> {
  const present = await openStore(home.database);
  const now = await authorityIn(present).finally(() => present.close());
  const restored = await openApp({ home: { ...home, database: stagedIn(home) } });
  try {
    const then = await authorityIn(restored.store);
    for (const table of TABLES) {
      for (const [id, state] of then[table]) {
        if ((now[table].get(id) ?? state) !== state && state !== REVOKED) await REVOKE[table](restored, id);
      }
    }
  } finally {
    await restored.close();
  }
}

const TABLES = ['grants', 'tokens', 'records', 'keys'] as const;
type Table = (typeof TABLES)[number];
const REVOKED = -1;

const REVOKE: Record<Table, (app: App, id: string) => Promise<unknown>> = {
  grants: (app, id) => app.grants.revoke(id),
  tokens: (app, id) => app.tokens.revoke(id),
  records: (app, id) => app.memory.revoke(id),
  keys: (app, id) => app.keyring.retire(id, { evenTheLast: true }),
};

/** For each thing that can be revoked: that it is, or else the uses it has spent. */
async function authorityIn(store: Store): Promise<Record<Table, Map<string, number>>> {
  const stateOf = async (table: Table): Promise<[Table, Map<string, number>]> => {
    const rows = await store.all(
      query((db) =>
        db
          .selectFrom(table)
          .select((row) => ['id', 'revoked_at', (table === 'grants' ? row.ref('spent') : row.lit(0)).as('spent')]),
      ),
    );
    return [table, new Map(rows.map(({ id, revoked_at, spent }) => [id, revoked_at === null ? spent : REVOKED]))];
  };
  return Object.fromEntries(await Promise.all(TABLES.map(stateOf))) as Record<Table, Map<string, number>>;
}
