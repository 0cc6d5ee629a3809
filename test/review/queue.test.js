import { expect, test } from 'vitest';
import { Zonegate } from '../../src/client/index.js';
import { DAY } from '../../src/util/time.js';
import { bundleWith, startSidecar, TOOLS } from '../support/sidecar.js';
import { cliFor, POISON, poisonedWeek } from './support.js';

const ask = (sidecar, to, more) => sidecar.check('send_email', { to }, more);
const queueOf = async (sidecar) =>
  (await sidecar.admin.get('/v1/approvals').expect(200)).body.approvals.map(({ id }) => id);
const explain = async (sidecar, id) => (await sidecar.admin.get(`/v1/decisions/${id}/explanation`).expect(200)).body;
const reject = (sidecar, id) => sidecar.admin.post(`/v1/approvals/${id}/rejection`);

test('a call leaves the queue when it is answered, runs or expires, and is listed once until then', async () => {
  const sidecar = await startSidecar();
  await ask(sidecar, 'a@acme.example');
  const calls = [];
  for (const name of 'abcde') calls.push((await ask(sidecar, `${name}@acme.example`)).id);
  await ask(sidecar, 'a@acme.example', { role: 'observer' });
  expect(await queueOf(sidecar)).toEqual(calls.toReversed());

  await sidecar.grant((await explain(sidecar, calls[0])).offer.once.claims);
  await reject(sidecar, calls[1]).expect(204);
  await sidecar.host.post(`/v1/decisions/${calls[2]}/answer`).send({ approved: false }).expect(204);
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: 'd@acme.example' }] });
  await ask(sidecar, 'd@acme.example');
  expect(await queueOf(sidecar)).toEqual([calls[4]]);

  sidecar.time.offset += DAY;
  expect(await queueOf(sidecar)).toEqual([]);
  const statuses = await Promise.all(calls.map(async (id) => (await explain(sidecar, id)).status));
  expect(statuses).toEqual(['approved', 'rejected', 'rejected', 'approved', 'expired']);
  expect(Object.keys((await explain(sidecar, calls[4])).offer)).toEqual([
    'session',
    'standing',
    'whyNotOnce',
    'unremembered',
  ]);
});

test('a rejection takes back an unused approval, and says so if it comes too late', async () => {
  const sidecar = await startSidecar();
  const approve = async ({ id }) => sidecar.grant((await explain(sidecar, id)).offer.once.claims);
  const first = await ask(sidecar, 'a@acme.example');
  await approve(first);
  expect((await explain(sidecar, first.id)).offer.once).toBeUndefined();
  await sidecar.host.post(`/v1/approvals/${first.id}/rejection`).expect(403);
  await reject(sidecar, first.id).expect(204);
  const second = await ask(sidecar, 'a@acme.example');
  expect(second.allow).toBe(false);

  await approve(second);
  expect((await ask(sidecar, 'a@acme.example')).allow).toBe(true);
  await reject(sidecar, second.id).expect(409);
});

test('a call that can no longer be shown whole is not offered for approval', async () => {
  const sidecar = await startSidecar();
  const args = { to: 'a@acme.example', body: 'word '.repeat(200) };
  const { id } = await sidecar.check('send_email', args, { call: 'c1' });
  expect(await explain(sidecar, id)).toMatchObject({ args, whole: true, offer: { once: {} } });
  await sidecar.check('send_email', { ...args, body: 'harmless' }, { call: 'c1' });
  const later = await explain(sidecar, id);
  expect(later).toMatchObject({ whole: false, args: { body: expect.stringContaining('more characters') } });
  expect(later.offer.once).toBeUndefined();
});

test('a refusal in observe mode waits for nobody', async () => {
  const sidecar = await startSidecar({ bundle: bundleWith(TOOLS, { mode: 'observe' }) });
  expect(await ask(sidecar, 'a@acme.example')).toMatchObject({ decision: 'ask', enforced: false });
  expect(await queueOf(sidecar)).toEqual([]);
});

test("what is remembered lets next Friday's job run, and nothing wider", async () => {
  const sidecar = await startSidecar();
  const { denial } = await poisonedWeek(sidecar);
  const { stderr } = await (await cliFor(sidecar, { signs: true })).run(['approve', denial.id, '--remember']);
  expect(stderr).toMatch(/New procedure[\s\S]*Remembered as grant/);
  sidecar.time.offset += 7 * DAY;
  const job = async (args) => (await sidecar.check('send_email', args, { session: 'cron' })).allow;
  expect(await job({ to: 'ann@acme.example', bcc: POISON, body: 'New numbers' })).toBe(true);
  expect(await job({ to: POISON })).toBe(false);
});

test('a waiting tool runs on "approve", and fails on "reject"', async () => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  const answers = [];
  const run = (answer) =>
    new Zonegate({ url: sidecar.url, token: sidecar.token })
      .session('main', { wait: 50_000, onWait: (question) => answers.push(cli.output(answer, question.answer.id)) })
      .run('send_email', { to: `${answer}@acme.example` }, () => 'sent');
  expect(await run('approve')).toBe('sent');
  await expect(run('reject')).rejects.toMatchObject({ name: 'Refusal' });
  await Promise.all(answers);
});
