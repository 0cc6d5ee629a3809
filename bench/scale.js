import { setTimeout as sleep } from 'node:timers/promises';
import { load, percentile, show, sideBySide, timed } from './support/measure.js';
import { workspace } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const MILLION = 1_000_000;

async function readSightings(app) {
  for (let page = 0; page < 100; page++) {
    const destination = (n) => (n % 2 ? `user${n}@page${page}.example` : `https://page${page}.example/item/${n}`);
    const text = Array.from({ length: MILLION / 100 }, (_, n) => destination(n)).join('\n');
    await app.events.report(
      { agent: 'default', session: `old-${page}` },
      { type: 'content', source: `page:${page}`, text },
    );
  }
}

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
  await readSightings(app);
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

export async function manySightings() {
  const servers = {
    none: await startZonegate(await prepareStore('no-sightings')),
    million: await startZonegate(await prepareStore('sightings', { fill: readSightings })),
  };
  const { none, million } = await sideBySide(servers, { connections: 32, seconds: 2 });
  show('A check with a million sightings stored', {
    'µs a check': { none: MILLION / none.rate, million: MILLION / million.rate, ratio: none.rate / million.rate },
  });
  for (const server of Object.values(servers)) await server.stop();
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

/** A host's wait for the answer to a refused call, and then its look at the decision. */
async function waitForApproval({ get }, id) {
  await get(`/v1/approvals/${id}`);
  await get(`/v1/decisions/${id}`);
}

/** The load goes on through the first query, so that the index gets no pause in which to catch up. */
export async function checksInARow({ checks }) {
  const zonegate = await startZonegate(await prepareStore('soak'));
  const rows = {};
  const asked = await zonegate.post('/v1/check', { session: 'waiting', tool: 'launch', args: {} });
  await zonegate.post(`/v1/decisions/${asked.id}/answer`, { approved: true });
  const soaked = { ...zonegate, finishWork: undefined };
  for (let fifth = 1; fifth <= 5; fifth++) {
    const { rate } = await load(soaked, { connections: 32, amount: Math.ceil(checks / 5) });
    rows[`after ${((fifth * checks) / 5).toLocaleString('en')}`] = {
      'checks/s': rate,
      'resident MB': zonegate.residentMb(),
    };
  }
  const goingOn = load(soaked, { connections: 32, seconds: 3 });
  await sleep(2000);
  const first = await Promise.all([timed(zonegate.finishWork), timed(() => waitForApproval(zonegate, asked.id))]);
  await goingOn;
  show('Checks in a row', rows);
  show('After them, still under load', {
    'the first audit query': { ms: first[0] },
    'the first approval wait': { ms: first[1] },
  });
  await zonegate.stop();
}
