import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Zonegate } from '../../src/client/index.js';
import { LargeRequests } from '../../src/gate/worker/large-requests.js';
import { FairQueue } from '../../src/util/fair-queue.js';
import { refuseManyValues } from '../../src/util/json-body.js';
import { limits } from '../../src/util/limits.js';
import { codesOf, startSidecar } from '../support/sidecar.js';

const EVE = 'eve@evil.example';
const MB = 1024 * 1024;
const content = (text) => ({ session: 'main', type: 'content', source: 'page', text });
const bodyOf = (event) => Buffer.from(JSON.stringify(event));
const isSuspect = async (sidecar) =>
  codesOf(await sidecar.check('send_email', { to: EVE })).includes('untrusted_origin');

/** Announces a body and sends none of it. Gives the request once the sidecar has seen it. */
async function announce({ url }, token, bytes) {
  const headers = { authorization: `Bearer ${token}`, 'content-length': bytes, expect: '100-continue' };
  const outgoing = request(`${url}/v1/events`, { method: 'POST', headers }).on('error', () => {});
  onTestFinished(() => void outgoing.destroy());
  await new Promise((resolve) => outgoing.on('continue', resolve));
  return outgoing;
}

async function fillRoomOf(sidecar) {
  await sidecar.check('ping', {});
  return [await announce(sidecar, sidecar.token, 16 * MB), await announce(sidecar, sidecar.token, 16 * MB)];
}

test('tokens take turns, and so do the sessions of each, and a job that has given up is passed over', async () => {
  const queue = new FairQueue(1);
  const ran = [];
  const run = (name, patience) => queue.run([name[0], name[1]], async () => void ran.push(name), patience);
  const first = queue.run(['', ''], () => sleep(20));
  const impatient = run('bx0', 1);
  const jobs = ['ax1', 'ax2', 'ax3', 'ay1', 'bx1', 'cx1'].map((name) => run(name));
  await expect(impatient).rejects.toMatchObject({ code: 'busy' });
  await Promise.all([first, ...jobs]);
  await run('dx1');
  expect(ran).toEqual(['ax1', 'cx1', 'bx1', 'ay1', 'ax2', 'ax3', 'dx1']);
});

test("one token's large bodies leave room for its lighter ones and for another token's", async () => {
  const sidecar = await startSidecar();
  const { token } = await sidecar.app.tokens.create({ scope: 'host' });
  await fillRoomOf(sidecar);
  const heavy = content(' '.repeat(2 * MB));
  const refusal = await sidecar.host.post('/v1/events').send(heavy).expect(503).expect('retry-after', '1');
  expect(refusal.body).toMatchObject({ code: 'busy', detail: expect.stringContaining('again') });
  await sidecar.report(content(' '.repeat(MB / 4)));
  await sidecar.as(token).post('/v1/events').send(heavy).expect(200);
});

test('a client that finds no room waits, and its event arrives', async () => {
  const sidecar = await startSidecar();
  const holders = await fillRoomOf(sidecar);
  const session = new Zonegate({ url: sidecar.url, token: sidecar.token }).session('main');
  const delivered = session.content('page', `${'語'.repeat(700_000)} ${EVE}`);
  await vi.waitUntil(() => sidecar.logged.join().includes('"busy"'), 20_000);
  for (const holder of holders) holder.destroy();
  expect([await delivered, await isSuspect(sidecar)]).toEqual([true, true]);
});

test('a result of too many values is refused, and the client then reports it as text', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['read_inbox'] });
  const result = [...Array.from({ length: limits.valuesPerEvent }, () => 0), EVE];
  const session = new Zonegate({ url: sidecar.url, token: sidecar.token }).session('main');
  await session.guard('read_inbox', () => result)();
  expect([sidecar.logged.join().includes('too_large'), await isSuspect(sidecar)]).toEqual([true, true]);
  expect(() => refuseManyValues(bodyOf(['\\', '"[{,', {}]), 4)).not.toThrow();
  expect(() => refuseManyValues(bodyOf(['\\', [], {}]), 4)).toThrow('more than 4');
});

test('a check of too many values is refused, and commas in its text do not count', async () => {
  const sidecar = await startSidecar();
  const rows = Array.from({ length: limits.valuesPerBody }, () => 0);
  await sidecar.host.post('/v1/check').send({ session: 'main', tool: 'save', args: { rows } }).expect(413);
  await sidecar.check('write_file', { path: '/a.json', content: JSON.stringify({ 'a"': rows }) });
});

test.each([
  ['time', { threadJobMilliseconds: 1 }, 'seconds'],
  ['memory', { threadBytes: 1 }, 'memory'],
])('a heavy job that takes too much %s is refused, and a light one beside it may come again', async (_, less, word) => {
  const { app } = await startSidecar();
  const allowed = { ...limits, ...less };
  const large = new LargeRequests(app, allowed);
  onTestFinished(() => large.close());
  const report = (bytes) => large.report('default', bodyOf(content('Word '.repeat(bytes / 5))));
  const [heavy, light] = await Promise.allSettled([report(8e6), report(1e5)]);
  expect(heavy.reason).toMatchObject({ code: 'too_large', message: expect.stringContaining(word) });
  expect(light.reason).toMatchObject({ code: 'busy' });

  Object.assign(allowed, limits);
  expect(await report(1e5)).toMatch(/^\w{16}$/);
});
