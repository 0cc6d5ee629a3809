import { expect, test } from 'vitest';
import { prune } from '../../src/server/jobs/retention.js';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { POISON, poisonedWeek, sql } from './support.js';

function passDays(sidecar, days) {
  sidecar.time.offset += days * DAY;
  return prune(sidecar.app.store, sidecar.app.clock(), 30 * DAY);
}
const rowsOf = (sidecar, table) => sql(sidecar, (db) => db.selectFrom(table).selectAll());
const explain = async (sidecar, id) => (await sidecar.admin.get(`/v1/decisions/${id}/explanation`).expect(200)).body;

test('old bodies go, and traces, verification and what the agent wrote down stay', async () => {
  const sidecar = await startSidecar();
  const { denial } = await poisonedWeek(sidecar);
  const lasting = () => Promise.all(['sightings'].map((table) => rowsOf(sidecar, table)));
  const before = await lasting();
  await passDays(sidecar, 25);
  expect(await explain(sidecar, denial.id)).toMatchObject({
    args: { bcc: POISON },
    paths: [{ excerpt: { match: POISON } }],
  });

  const young = await sidecar.check('share', { body: 'young' });
  await passDays(sidecar, 6);
  const { args, paths, targets } = await explain(sidecar, denial.id);
  expect([args, paths[0].excerpt, paths[0].source.name, targets.length]).toEqual([undefined, undefined, 'mail:17', 2]);
  expect((await explain(sidecar, young.id)).args).toEqual({ body: 'young' });
  expect(await lasting()).toEqual(before);
  expect(codesOf(await sidecar.check('send_email', { to: POISON }))).toContain('untrusted_origin');
  const verdict = await sidecar.admin.post('/v1/audit/verify').send({}).responseType('blob');
  expect(String(verdict.body)).toContain('"intact":true');
});

test('working state goes when it has run out, in tables longer than one step', async () => {
  const sidecar = await startSidecar();
  await poisonedWeek(sidecar);
  await sidecar.grant({ tools: ['counted'], uses: 1000 });
  const check = (n) => sidecar.app.gate.check({ agent: 'default', session: `s${n % 3}`, tool: 'counted', args: { n } });
  await Promise.all(Array.from({ length: 1200 }, (_, n) => check(n)));
  const sizes = () => Promise.all(['calls', 'tallies'].map(async (table) => (await rowsOf(sidecar, table)).length));
  const full = await sizes();
  await passDays(sidecar, 0.9);
  expect(await sizes()).toEqual(full);

  await passDays(sidecar, 2);
  expect(await sizes()).toEqual([0, 0]);
  expect(new Set((await rowsOf(sidecar, 'vouches')).map(({ origin }) => origin))).toEqual(new Set(['earlier']));
  await passDays(sidecar, 30);
  expect(await sizes()).toEqual([0, 0]);
  expect((await rowsOf(sidecar, 'audit')).filter(({ body }) => body !== null)).toEqual([]);
});

test('pruning and counting go on after the clock has jumped years ahead and back', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['ping'], exp: 9e9 });
  const work = async () => {
    await sidecar.report({ type: 'content', source: 'mail:1', text: 'Hello' });
    return (await sidecar.app.audit.decision((await sidecar.check('ping', { n: 1 })).id, Agents.all)).counts.minute;
  };
  await passDays(sidecar, 3650);
  await work();
  await passDays(sidecar, -3650);
  await work();
  await passDays(sidecar, 1);
  expect(await work()).toBe(0);

  await passDays(sidecar, 31);
  expect((await rowsOf(sidecar, 'audit')).filter(({ body }) => body !== null)).toEqual([]);
  expect((await rowsOf(sidecar, 'events')).filter(({ text }) => text !== null)).toEqual([]);
  expect(await rowsOf(sidecar, 'calls')).toEqual([]);
});
