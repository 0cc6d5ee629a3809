import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { show, sideBySide } from './support/measure.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

/** A relay to the database that counts round trips: the times that a client speaks again after an answer. */
async function startCountingRelay(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const relay = { trips: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: hostname, port: port || 5432, noDelay: true });
    let wasAnswered = true;
    client.on('data', () => {
      if (wasAnswered) relay.trips++;
      wasAnswered = false;
    });
    database.on('data', () => {
      wasAnswered = true;
    });
    client.pipe(database).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(relay, {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
  });
}

async function roundTripsPerCheck(store) {
  const relay = await startCountingRelay(store.databaseUrl);
  const zonegate = await startZonegate({ ...store, databaseUrl: relay.url });
  const sample = requests.slice(0, 500);
  for (const request of sample) await zonegate.post('/v1/check', request);
  relay.trips = 0;
  for (const request of sample) await zonegate.post('/v1/check', request);
  const trips = relay.trips / sample.length;
  await zonegate.stop();
  return trips;
}

export async function onPostgres() {
  const server = process.env.ZONEGATE_TEST_POSTGRES;
  if (!server)
    throw new Error('Set ZONEGATE_TEST_POSTGRES to the URL of a server where a scratch database may be made');
  const name = `zonegate_bench_${process.pid}`;
  const admin = new pg.Client(server);
  await admin.connect();
  await admin.query(`create database ${name}`);
  try {
    const store = await prepareStore('postgres', {
      databaseUrl: Object.assign(new URL(server), { pathname: name }).href,
    });
    const trips = await roundTripsPerCheck(store);
    const servers = {
      PostgreSQL: await startZonegate(store),
      SQLite: await startZonegate(await prepareStore('sqlite')),
    };
    const busy = await sideBySide(servers, { connections: 32, seconds: 5 });
    const alone = await sideBySide(servers, { connections: 1, seconds: 2 });
    const rowOf = (which) => ({
      'checks/s, 32 connections': busy[which].rate,
      'p99 ms': busy[which].p99,
      'p50 ms, one connection': alone[which].p50,
    });
    show('Each store', {
      PostgreSQL: { ...rowOf('PostgreSQL'), 'round trips a check': trips },
      SQLite: rowOf('SQLite'),
    });
    for (const running of Object.values(servers)) await running.stop();
  } finally {
    await admin.query(`drop database ${name} with (force)`);
    await admin.end();
  }
}
