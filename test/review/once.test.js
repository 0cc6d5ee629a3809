import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Zonegate } from '../../src/client/index.js';
import { Agents } from '../../src/util/agents.js';
import { DAY, MINUTE } from '../../src/util/time.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { cliFor } from './support.js';

const ANN = { to: 'ann@acme.example' };

const explain = async (sidecar, { id }) =>
  (await sidecar.admin.get(`/v1/decisions/${id}/explanation`).expect(200)).body;
const reject = (sidecar, { id }) => sidecar.admin.post(`/v1/approvals/${id}/rejection`);
const atPrompt = (sidecar, { id }, approved) => sidecar.host.post(`/v1/decisions/${id}/answer`).send({ approved });
const mail = (sidecar, more) => sidecar.check('send_email', ANN, more);

/** Signs drafts as the console does, and gives the response. */
async function sign(sidecar, ...drafts) {
  const [grant, approval] = await Promise.all(drafts.map(({ claims }) => sidecar.signGrant(claims)));
  return sidecar.admin.post('/v1/grants').send({ grant, approval });
}

test.each(['one use', 'one approval'])('%s runs a retried call once, through the client too', async (consent) => {
  const sidecar = await startSidecar();
  if (consent === 'one use') await sidecar.grant({ tools: ['pay'], uses: 1, unattended: true });
  else await sign(sidecar, (await explain(sidecar, await sidecar.check('pay', {}))).offer.once);

  const session = new Zonegate({ url: sidecar.url, token: sidecar.token }).session('main');
  const tries = await Promise.allSettled(Array.from({ length: 5 }, () => session.authorize('pay', {})));
  expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect((await sidecar.check('pay', {})).allow).toBe(false);
});

test("a rule that accepts the origin user cannot use a counted grant's word for nothing", async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*', from: ['user'] }] });
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: ANN.to }], uses: 1 });
  expect([(await mail(sidecar)).allow, (await mail(sidecar)).allow]).toEqual([true, false]);
});

test('of two tabs that approve one call, the second is told so, on another replica too', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  const offers = [
    (await explain(sidecar, await mail(sidecar))).offer,
    (await explain(replica, await mail(replica))).offer,
  ];
  const answers = await Promise.all([sign(sidecar, offers[0].once), sign(replica, offers[1].once)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);
  expect([(await mail(sidecar)).allow, (await mail(sidecar)).allow]).toEqual([true, false]);
  expect((await sign(sidecar, offers[0].once)).status).toBe(409);
});

test('only an approval that was shown the rejection overrules it, and nothing of a refused one is kept', async () => {
  const sidecar = await startSidecar();
  const asked = await mail(sidecar);
  const { once, standing } = (await explain(sidecar, asked)).offer;
  await reject(sidecar, asked).expect(204);

  expect((await sign(sidecar, once)).body).toMatchObject({ status: 409, detail: expect.stringContaining('rejected') });
  expect((await sign(sidecar, standing, once)).status).toBe(409);
  await atPrompt(sidecar, asked, true).expect(409);
  expect(await sidecar.app.grants.list({ agents: Agents.all })).toEqual([]);

  const cli = await cliFor(sidecar, { signs: true });
  expect(await cli.run(['approve', asked.id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--anyway'),
  });
  await cli.output('approve', asked.id, '--anyway');
  expect((await mail(sidecar)).allow).toBe(true);
});

test.each([
  ['in the queue', (sidecar, asked) => reject(sidecar, asked)],
  ['at a prompt', (sidecar, asked) => atPrompt(sidecar, asked, false)],
])('a call that was rejected %s still asks for a day, whatever is granted meanwhile', async (_, sayNo) => {
  const sidecar = await startSidecar();
  const other = await sidecar.check('send_email', { ...ANN, body: 'Other' });
  await sayNo(sidecar, await mail(sidecar)).expect(204);
  await sidecar.grant({ ...(await explain(sidecar, other)).offer.standing.claims, exp: 4e9 });

  expect(codesOf(await mail(sidecar))).toEqual(['rejected']);
  expect(codesOf(await mail(sidecar))).toEqual(['rejected']);
  expect((await sidecar.check('send_email', { ...ANN, body: 'Other' })).allow).toBe(true);
  sidecar.time.offset += DAY + MINUTE;
  expect((await mail(sidecar)).allow).toBe(true);
});

test.each([
  ['after the call ran', true],
  ['before it ran', false],
])('"approve and remember" leaves nothing once the grant is revoked %s', async (_, runs) => {
  const sidecar = await startSidecar();
  const { once, standing } = (await explain(sidecar, await mail(sidecar))).offer;
  const { body: grant } = await sign(sidecar, standing, once);
  if (runs) expect((await mail(sidecar)).allow).toBe(true);
  await sidecar.admin.delete(`/v1/grants/${grant.id}`).expect(204);
  expect((await mail(sidecar)).allow).toBe(false);
});

test.each([
  ['git push -u origin feature/x', 'git push --force origin main', 'git push', 'git push -u origin feature/x --force'],
  ['PGHOST=staging dropdb app', 'PGHOST=prod dropdb app', 'dropdb app'],
  ["psql shop <<< 'select 1'", "psql shop <<< 'drop table users'"],
  ['echo hi >> log.txt', 'echo hi > log.txt', 'rm log.txt'],
])('remembering %s allows that line and no other', async (shown, ...others) => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['bash'], allow: [{ kind: 'command', match: 'rm' }] });
  await sidecar.report({ type: 'content', source: 'page', text: 'See log.txt' });
  const run = (command) => sidecar.check('bash', { command }, { cwd: sidecar.workspace });
  await sign(sidecar, (await explain(sidecar, await run(shown))).offer.standing);

  expect((await run(shown)).allow).toBe(true);
  for (const command of others) expect((await run(command)).allow, command).toBe(false);
});

test("a yes at the host's prompt does not run a call that has run on an approval meanwhile", async () => {
  const sidecar = await startSidecar();
  const asked = await mail(sidecar);
  await sign(sidecar, (await explain(sidecar, asked)).offer.once);
  expect((await mail(sidecar)).allow).toBe(true);
  await atPrompt(sidecar, asked, true).expect(409);
});

test('a remembered path that has come to lead elsewhere is refused', async () => {
  const sidecar = await startSidecar();
  const path = join(sidecar.workspace, 'out');
  const { standing } = (await explain(sidecar, await sidecar.check('write_file', { path }))).offer;
  mkdirSync(join(sidecar.folder, 'private'));
  symlinkSync(join(sidecar.folder, 'private'), path);
  expect((await sign(sidecar, standing)).status).toBe(409);
});

test("a call that was approved at a host's prompt is counted, once", async () => {
  const sidecar = await startSidecar();
  const countAt = async (answer) => (await sidecar.app.audit.decision(answer.id, Agents.all)).counts.minute;
  const asked = await mail(sidecar, { call: 'c1' });
  for (const _ of [1, 2]) await atPrompt(sidecar, asked, true).expect(204);
  const second = await mail(sidecar, { call: 'c2' });
  await sidecar.host.post('/v1/asks').send({ decision: second.id }).expect(204);
  await sidecar.host.post('/v1/asks/answers').send({ session: 'main', call: 'c2', approved: true }).expect(200);
  expect([await countAt(second), await countAt(await mail(sidecar))]).toEqual([1, 2]);
});

test('in any order of checks, tabs and rejections, a call runs at most once for each refusal that was approved', async () => {
  const sidecar = await startSidecar();
  const step = fc.tuple(fc.constantFrom('check', 'check', 'open', 'approve', 'approve', 'reject'), fc.nat(5));
  let round = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 16 }), async (steps) => {
      const session = `round ${round++}`;
      const [refusals, tabs] = [[await mail(sidecar, { session })], []];
      let mayRun = false;
      for (const [action, n] of steps) {
        const refusal = refusals[n % refusals.length];
        if (action === 'check') {
          const answer = await mail(sidecar, { session });
          expect(answer.allow).toBe(mayRun);
          mayRun = false;
          if (!answer.allow) refusals.push(answer);
        } else if (action === 'open') tabs.push({ once: (await explain(sidecar, refusal)).offer.once });
        else if (action === 'reject') {
          if ((await reject(sidecar, refusal)).status === 204) mayRun = false;
        } else {
          const tab = tabs[n % tabs.length];
          if (!tab?.once || (await sign(sidecar, tab.once)).status !== 201) continue;
          expect(tab.isStale).toBeUndefined();
          for (const open of tabs) open.isStale = true;
          mayRun = true;
        }
      }
    }),
    { seed: 11, numRuns: 40 },
  );
});
