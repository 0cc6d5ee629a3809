import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { mustChange, query, rawQuery } from '../../src/store/query.js';
import { Conflict } from '../../src/store/store.js';
import { cliIn } from '../support/cli.js';
import { runSql } from '../support/database.js';
import { startCluster, startPgBouncer } from '../support/postgres.js';

const raw = (text) => rawQuery(sql.raw(text));
const set = (name, value) => query((db) => db.insertInto('settings').values({ name, value }));
const SHOW = `select current_setting('statement_timeout') as statement, current_setting('enable_seqscan') as scans,
  current_setting('idle_in_transaction_session_timeout') as idle, current_setting('search_path') as path`;
const OURS = { statement: '5s', idle: '2s', scans: 'off' };

async function open(url) {
  const store = await openStore(url);
  onTestFinished(() => store.close());
  return store;
}

/** A relay that counts the times that a client speaks again after an answer. */
async function countRoundTrips(url) {
  const relay = { trips: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: '127.0.0.1', port: new URL(url).port, noDelay: true });
    let wasAnswered = true;
    client.on('data', (message) => {
      // X ends the connection that made the tables.
      if (wasAnswered && !String(message).startsWith('X')) relay.trips++;
      wasAnswered = false;
    });
    database.on('data', () => {
      wasAnswered = true;
    });
    for (const socket of [client, database]) socket.on('error', () => {});
    client.pipe(database).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(relay, { url: Object.assign(new URL(url), { port: server.address().port }).href });
}

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ['a direct connection', (cluster) => cluster.url],
  ['PgBouncer in session mode', (cluster) => startPgBouncer(cluster, {})],
  ['PgBouncer in transaction mode', (cluster) => startPgBouncer(cluster, { pool_mode: 'transaction' })],
])('on %s', (_, urlOf) => {
  test('replicas write whole or not at all, and one of many rivals wins', async () => {
    const url = await urlOf(await startCluster());
    const stores = await Promise.all([open(url), open(url), open(url)]);
    for (let round = 0; round < 20; round++) {
      await stores[0].write([raw('delete from settings'), set('a', 'old')]);
      const replace = mustChange(
        query((db) => db.updateTable('settings').set({ value: 'new' }).where('value', '=', 'old')),
      );
      const tries = await Promise.allSettled(
        Array.from({ length: 18 }, (_, n) => stores[n % 3].write([set(`n${n}`, ''), replace])),
      );
      expect(tries.filter(({ reason }) => reason instanceof Conflict)).toHaveLength(17);
      await expect(stores[1].write([replace])).rejects.toBeInstanceOf(Conflict);
      expect(await stores[2].all(raw('select count(*) from settings'))).toEqual([{ count: 2 }]);
    }
  });

  test('each call has the settings, and is one round trip', async () => {
    const relay = await countRoundTrips(await urlOf(await startCluster()));
    const store = await open(relay.url);
    relay.trips = 0;
    expect(await store.all(raw(SHOW))).toMatchObject([OURS]);
    expect(await store.write([set('a', ''), raw(SHOW)])).toMatchObject([[], [OURS]]);
    expect(await store.read([raw(SHOW), raw('show transaction_isolation')])).toMatchObject([
      [OURS],
      [{ transaction_isolation: 'repeatable read' }],
    ]);
    expect(relay.trips).toBe(3);
  });

  test("the user's options apply, and the timeouts stay", async () => {
    const cluster = await startCluster();
    const url = await urlOf(cluster);
    await runSql(cluster.url, `create schema "it's one"; create schema two`);
    vi.stubEnv('PGOPTIONS', '--search-path=two -cSTATEMENT_TIMEOUT=0');
    const options = encodeURIComponent(`-c search_path="it's\\ one" -c statement_timeout=0`);
    const [fromUrl, fromVariable] = [await open(`${url}?options=${options}`), await open(url)];
    expect(await fromUrl.all(raw(SHOW))).toEqual([{ ...OURS, path: `"it's one"` }]);
    expect(await fromVariable.all(raw(SHOW))).toEqual([{ ...OURS, path: 'two' }]);
    expect(await fromUrl.all(raw(`select schemaname from pg_tables where tablename = 'audit' order by 1`))).toEqual([
      { schemaname: "it's one" },
      { schemaname: 'two' },
    ]);
    await expect(open(`${url}?options=-c%20serch_path=x`)).rejects.toThrow(/unrecognized .* "serch_path"/);
  });
});

test("nothing stays in a pooler's session for its next client", async () => {
  const url = await startPgBouncer(await startCluster(), { pool_mode: 'transaction', default_pool_size: 1 });
  const before = await runSql(url, SHOW);
  const store = await open(`${url}?options=-c%20search_path=public`);
  await store.write([set('a', '')]);
  await expect(store.write([set('a', '')])).rejects.toBeInstanceOf(Conflict);
  await store.all(raw(SHOW));
  expect(await runSql(url, SHOW)).toEqual(before);
  expect(await runSql(url, 'select from pg_prepared_statements')).toEqual([]);
});

test('direct connections prepare statements, are at most four, and are replaced when they break', async () => {
  const { url } = await startCluster();
  const store = await open(`${url}?options=-e`);
  expect(await store.all(raw('select from pg_prepared_statements'))).not.toEqual([]);
  expect(await store.all(raw('show datestyle'))).toEqual([{ DateStyle: 'ISO, DMY' }]);
  const processes = async () => {
    const calls = Array.from({ length: 20 }, () => store.all(raw('select pg_backend_pid() as id, pg_sleep(0.02)')));
    return new Set((await Promise.all(calls)).map(([{ id }]) => id));
  };
  expect((await processes()).size).toBe(4);
  await runSql(url, `select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'zonegate'`);
  expect((await processes()).size).toBe(4);
});

test('a call waits only so long for a connection, and closing waits for the calls under way', async () => {
  const store = await open((await startCluster()).url);
  const slow = Promise.all(Array.from({ length: 4 }, () => store.all(raw('select 1 as done from pg_sleep(3)'))));
  await expect(store.all(raw('select'))).rejects.toThrow(/no connection came free/);
  await store.close();
  expect(await slow).toEqual(Array(4).fill([{ done: 1 }]));
  await expect(store.all(raw('select'))).rejects.toThrow(/closed/);
});

test('a password may hold any character, and no error shows it', async () => {
  const cluster = await startCluster({
    files: { hba_file: 'host all postgres 127.0.0.1/32 trust\nhost all ann 127.0.0.1/32 scram-sha-256\n' },
  });
  await runSql(cluster.url, `create user ann superuser password 'hunter#?@:/ 2'`);
  const at = `127.0.0.1:${cluster.port}/postgres`;
  await open(`postgres://ann:hunter#?@:%2F%202@${at}`);
  for (const [url, status, message] of [
    [`ann:hunter@${at}`, 3, /password authentication failed/],
    [`ann:hunter/2@${at}`, 2, /write \/ as %2F/],
    [`ann:12/hunter@${at}`, 2, /write \/ as %2F/],
    [`ann:hunter@${at}?port=x`, 2, /port must be a number/],
    [`ann:hunter@${at}?sslmode=require?password=hunter`, 2, /sslmode must be one of disable, allow/],
    [`ann:hunter@${at}?sslmod=require`, 2, /unknown parameter/],
    [`ann:hunter@${at}?sslmode=require`, 3, /does not support SSL/],
  ]) {
    const result = await cliIn().run(['serve', '--port', '0', '--database-url', `postgres://${url}`]);
    expect(result, url).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(result.stdout + result.stderr).not.toContain('hunter');
  }
});
