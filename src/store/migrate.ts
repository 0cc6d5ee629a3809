import { ZonegateError } from '../util/errors.js';
import { firstRelease } from './migrations/1-first-release.js';
import { conditionalState } from './migrations/2-conditional-state.js';
import { plainAuditIndex } from './migrations/3-plain-audit-index.js';
import { whatWasAsked } from './migrations/4-what-was-asked.js';
import { people } from './migrations/5-people.js';
import { subjects } from './migrations/6-subjects.js';
import { packedReading } from './migrations/7-packed-reading.js';
import type { Migration } from './migrations/steps.js';
import { type Query, query, rawQuery } from './query.js';
import { retryOnConflict, type Store } from './store.js';

/** Entry `n` takes a store from version `n` to `n + 1`. Never change one that has been released. */
export const MIGRATIONS: Migration[] = [
  firstRelease,
  conditionalState,
  plainAuditIndex,
  whatWasAsked,
  people,
  subjects,
  packedReading,
];

/** Brings the store to the newest version. Several processes may try at once. */
export function migrate(store: Store, migrations = MIGRATIONS): Promise<void> {
  return retryOnConflict(async () => {
    const version = await versionOf(store);
    if (version > migrations.length) {
      throw new ZonegateError(
        'unavailable',
        `The store has format ${version}, and this Zonegate knows only up to ${migrations.length}. Upgrade Zonegate.`,
      );
    }
    for (const [done, migration] of migrations.entries()) {
      if (done >= version) await store.write([createMigrations, claim(done + 1), ...(await migration(store))]);
    }
  });
}

export async function isCurrent(store: Store): Promise<boolean> {
  return (await versionOf(store)) === MIGRATIONS.length;
}

async function versionOf(store: Store): Promise<number> {
  const tables = await store.all(rawQuery(store.dialect.tableNamed('migrations')));
  if (tables.length === 0) return 0;
  const applied = await store.all(query((db) => db.selectFrom('migrations').select('version')));
  return Math.max(0, ...applied.map(({ version }) => version));
}

const createMigrations = query((db) =>
  db.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('version', 'integer', (column) => column.primaryKey()),
);

function claim(version: number): Query {
  return query((db) => db.insertInto('migrations').values({ version }));
}
