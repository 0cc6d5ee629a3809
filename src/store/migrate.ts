import type { Kysely } from 'kysely';
import { ZonegateError } from '../errors.js';
import { type Query, query } from './query.js';
import { createAudit } from './schema/audit.js';
import { createDeployment } from './schema/deployment.js';
import { createGate } from './schema/gate.js';
import { createHosts } from './schema/hosts.js';
import { createMemory } from './schema/memory.js';
import { createPolicy } from './schema/policy.js';
import { createProvenance } from './schema/provenance.js';
import { retryOnConflict, type Store } from './store.js';
import type { SchemaStep } from './table.js';

/** Entry `n` takes a store from version `n` to `n + 1`. Never change one that has been released. */
export const MIGRATIONS: SchemaStep[][] = [
  [createDeployment, createGate, createProvenance, createAudit, createMemory, createPolicy, createHosts],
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
    for (const [done, steps] of migrations.entries()) {
      if (done >= version) await store.write([createMigrations, claim(done + 1), ...queriesOf(steps, store)]);
    }
  });
}

async function versionOf(store: Store): Promise<number> {
  const tables = await store.all(
    query((db, { tableNamed }) => ({ compile: () => tableNamed('migrations').compile(db) })),
  );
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

function queriesOf(steps: SchemaStep[], { dialect }: Store): Query[] {
  return steps.flatMap((step) => step(dialect.db as Kysely<unknown>, dialect)).map((built) => query(() => built));
}
