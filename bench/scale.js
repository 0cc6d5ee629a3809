import { load, percentile, show, sideBySide } from './support/measure.js';
import { workspace } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const MILLION = 1_000_000;

async function fill(app, grant) {
  for (let n = 0; n < 10_000; n++) {
    const [tool, kind, match] = [
      ['send_email', 'email', `*@client${n}.example`],
      ['send_email', 'email', `person${n}@partner.example`],
      ['web_fetch', 'url', `https://site${n}.example/docs/**`],
      ['write_file', 'path', `${workspace}-${n}/**`],
    ][n % 4];
    await grant({ tools: [tool], allow: [{ kind, match }] });
  }
  for (let page = 0; page < 100; page++) {
    const destination = (n) => (n % 2 ? `user${n}@page${page}.example` : `https://page${page}.example/item/${n}`);
    const text = Array.from({ length: MILLION / 100 }, (_, n) => destination(n)).join('\n');
    await app.events.report(
      { agent: 'default', session: `old-${page}` },
      { type: 'content', source: `page:${page}`, text },
    );
  }
  for (let done = 0; done < MILLION; done += requests.length) {
    await Promise.all(requests.map((request) => app.gate.check({ ...request, agent: 'default' })));
  }
}

async function medianStart(store) {
  const times = [];
  for (let start = 0; start < 5; start++) {
    const server = await startZonegate(store);
    const began = performance.now();
    await server.post('/v1/check', requests[0]);
    times.push(server.startMs + performance.now() - began);
    await server.stop();
  }
  return percentile(times, 0.5);
}

export async function fullStore() {
  console.log('\nStoring 1,000,000 sightings, 10,000 grants and 1,000,000 decisions. This takes a few minutes.');
  const stores = { empty: await prepareStore('empty'), full: await prepareStore('full', { fill }) };
  const starts = { empty: await medianStart(stores.empty), full: await medianStart(stores.full) };
  const servers = { empty: await startZonegate(stores.empty), full: await startZonegate(stores.full) };
  const busy = await sideBySide(servers, { connections: 32, seconds: 5 });
  const alone = await sideBySide(servers, { connections: 1, seconds: 2 });
  const rowOf = (name) => ({
    'µs a check, 32 connections': MILLION / busy[name].rate,
    'p50 ms, one connection': alone[name].p50,
    'start to first answer, ms': starts[name],
    'resident MB': servers[name].residentMb(),
  });
  const [empty, full] = [rowOf('empty'), rowOf('full')];
  show('A full store against an empty one', {
    empty,
    full,
    ratio: Object.fromEntries(Object.keys(full).map((field) => [field, full[field] / empty[field]])),
  });
  for (const server of Object.values(servers)) await server.stop();
}

export async function millionChecks() {
  const zonegate = await startZonegate(await prepareStore('soak'));
  const rows = {};
  for (let done = MILLION / 5; done <= MILLION; done += MILLION / 5) {
    const { rate } = await load(zonegate, { connections: 32, amount: MILLION / 5 });
    rows[`after ${done.toLocaleString('en')}`] = { 'checks/s': rate, 'resident MB': zonegate.residentMb() };
  }
  show('A million checks in a row', rows);
  await zonegate.stop();
}
