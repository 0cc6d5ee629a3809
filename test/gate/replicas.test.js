import { expect, test } from 'vitest';
import { Agents } from '../../src/util/agents.js';
import { codesOf, startSidecar } from '../support/sidecar.js';

async function startReplicas() {
  const first = await startSidecar();
  return [first, await startSidecar({ replicaOf: first }), await startSidecar({ replicaOf: first })];
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));

test('200 concurrent checks over three replicas spend a one-use grant once', async () => {
  const replicas = await startReplicas();
  await replicas[0].grant({ tools: ['ping'], uses: 1 });
  const answers = await times(200, (n) => replicas[n % 3].check('ping', {}, { call: `call-${n}` }));
  expect(answers.filter(({ allow }) => allow)).toHaveLength(1);
  expect((await replicas[1].host.get('/v1/decisions?limit=1000')).body.decisions).toHaveLength(200);
});

test('each allowed call sees the exact count of those before it', async () => {
  const replicas = await startReplicas();
  const [first] = replicas;
  await first.grant({ tools: ['ping'], exp: Math.floor(Date.now() / 1000) + 1e6 });
  const countsOf = async ({ id }) => (await first.app.audit.decision(id, Agents.all)).counts;
  const answers = await times(90, (n) => replicas[n % 3].check('ping', {}));
  const seen = await Promise.all(answers.map(countsOf));
  expect(seen.map(({ day }) => day).sort((a, b) => a - b)).toEqual(answers.map((_, n) => n));

  first.time.offset += 61_000;
  await first.check('ping', {}, { role: 'planner' });
  const resumed = [await first.check('ping', {}, { call: 'c1' }), await replicas[1].check('ping', {}, { call: 'c1' })];
  for (const answer of resumed) expect(await countsOf(answer)).toEqual({ minute: 0, hour: 90, day: 90 });
  first.time.offset += 3_600_000;
  expect(await countsOf(await first.check('ping', {}))).toEqual({ minute: 0, hour: 0, day: 91 });
});

test('the next check anywhere sees an event, a grant and a revocation', async () => {
  const [a, b, c] = await startReplicas();
  const call = ['send_email', { to: 'ann@acme.example', attachments: [{ path: 'a.txt' }] }];
  await b.check('ping', {});
  const allow = [
    { kind: 'email', match: '*' },
    { kind: 'path', match: `${a.workspace}/**` },
  ];
  const { id } = await a.grant({ tools: ['send_email'], allow });
  expect(codesOf(await c.check(...call, { cwd: a.workspace }))).toEqual(['unknown_origin', 'unknown_origin']);
  await b.report({ type: 'user_message', text: 'Mail a.txt to ann@acme.example' });
  expect(codesOf(await c.check(...call, { cwd: a.workspace }))).toEqual([]);
  await a.host.delete(`/v1/grants/${id}`).expect(204);
  expect(codesOf(await c.check(...call, { cwd: a.workspace }))).toEqual(['not_granted', 'not_granted']);
});
