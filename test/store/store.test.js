import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MIGRATIONS, migrate } from '../../src/store/migrate.js';
import { addColumns, step } from '../../src/store/migrations/steps.js';
import { openStore } from '../../src/store/open.js';
import { mustChange, query } from '../../src/store/query.js';
import { Conflict } from '../../src/store/store.js';
import { scratchDatabase } from '../support/database.js';
import { scratchFolder } from '../support/scratch.js';
import { startSidecar } from '../support/sidecar.js';

const scratchLocation = async () => (await scratchDatabase()) ?? join(scratchFolder(), 'store.db');
const set = (name, value) => query((db) => db.insertInto('settings').values({ name, value }));
const settings = query((db) => db.selectFrom('settings').selectAll().orderBy('name'));
const NEXT_RELEASE = [...MIGRATIONS, (store) => addColumns(store, 'settings', { note: 'text?' })];

async function open(location) {
  const store = await openStore(location);
  onTestFinished(() => store.close());
  return store;
}

test('a write commits whole or not at all, and a taken key is a conflict', async () => {
  const store = await open(await scratchLocation());
  await store.write([set('a', "it's 😀"), set('B', '')]);
  await expect(store.write([set('c', '1'), set('a', '2'), set('d', '3')])).rejects.toBeInstanceOf(Conflict);
  await store.write([set('e', '4'), set('f', '5')]);
  expect((await store.all(settings)).map(({ name, value }) => name + value)).toEqual(['B', "ait's 😀", 'e4', 'f5']);
});

test('a write whose condition no longer holds is a conflict, and only one of many rivals wins', async () => {
  const store = await open(await scratchLocation());
  await store.write([set('a', 'old')]);
  const replace = mustChange(
    query((db) => db.updateTable('settings').set({ value: 'new' }).where('value', '=', 'old')),
  );
  const tries = await Promise.allSettled(['b', 'c', 'd', 'e'].map((name) => store.write([set(name, ''), replace])));
  expect(tries.filter(({ reason }) => reason instanceof Conflict)).toHaveLength(3);
  expect(await store.all(settings)).toHaveLength(2);
});

test('replicas that start together migrate once', async () => {
  const location = await scratchLocation();
  const stores = await Promise.all(Array.from({ length: 6 }, () => open(location)));
  await Promise.all(stores.map((store) => migrate(store, NEXT_RELEASE)));
  const versions = await stores[0].all(query((db) => db.selectFrom('migrations').select('version').orderBy('version')));
  expect(versions).toEqual(NEXT_RELEASE.map((_, index) => ({ version: index + 1 })));
});

test('an older store opens whole through its migrations', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*' }] });
  await sidecar.report({ type: 'user_message', text: 'Mail ann@acme.example' });
  const { store } = sidecar.app;
  await migrate(store, NEXT_RELEASE);
  expect(await store.all(settings)).toContainEqual({
    name: 'audience',
    value: sidecar.app.verifier.audience,
    note: null,
  });
  expect((await sidecar.check('send_email', { to: 'ann@acme.example' })).allow).toBe(true);
});

test('a migration that fails leaves the store as it was', async () => {
  const store = await open(await scratchLocation());
  await store.write([set('a', '1')]);
  const broken = [
    ...MIGRATIONS,
    (store) => [...NEXT_RELEASE.at(-1)(store), step((db) => db.schema.dropTable('absent'))],
  ];
  await expect(migrate(store, broken)).rejects.toThrow(/absent/);
  expect(await store.all(settings)).toEqual([{ name: 'a', value: '1' }]);
  await migrate(store);
});

test('a store from a newer version is refused untouched', async () => {
  const location = await scratchLocation();
  const newer = await openStore(location);
  await migrate(newer, NEXT_RELEASE);
  await newer.close();
  const bytes = () => (location.startsWith('/') ? readFileSync(location, 'hex') : '');
  const before = bytes();
  await expect(openStore(location)).rejects.toThrow(/Upgrade Zonegate/);
  expect(bytes()).toBe(before);
});
