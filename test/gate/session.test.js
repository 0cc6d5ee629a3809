import { expect, test, vi } from 'vitest';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { cliFor } from '../review/support.js';
import { bundleWith, codesOf, startSidecar, TOOLS } from '../support/sidecar.js';

const CARA = 'cara@client.example';
const bundle = bundleWith({
  ...TOOLS,
  read_inbox: { effect: 'read', returns: { from: { kind: 'email', origin: 'correspondent' } } },
});
const SALARIES = { type: 'content', source: 'hr:salaries', text: 'Ann 120000' };

async function start() {
  const sidecar = await startSidecar({ bundle });
  const allow = [{ kind: 'email', match: '*', from: ['correspondent'] }];
  await sidecar.grant({ tools: ['*'], allow, exp: Math.floor((Date.now() + 9 * DAY) / 1000) });
  const read = async (tool, result) =>
    sidecar.report({ type: 'tool_result', call: (await sidecar.check(tool, {})).call, result });
  await read('read_inbox', [{ from: CARA }]);
  const mail = (more, args = { to: CARA }) => sidecar.check('send_email', args, more);
  return { sidecar, read, mail };
}

async function wayToSayYes(sidecar, how) {
  const cli = await cliFor(sidecar, { signs: true });
  return async ({ id }) =>
    how === 'host'
      ? sidecar.host.post(`/v1/decisions/${id}/answer`).send({ approved: true }).expect(204)
      : cli.output('approve', id, '--session');
}

test('explain shows the private source and the rows, and an approval covers the session until it is revoked', async () => {
  const { sidecar, read, mail } = await start();
  const cli = await cliFor(sidecar, { signs: true });
  await sidecar.report(SALARIES);
  await sidecar.report({ type: 'user_message', text: 'Who is Priya?' });
  await read(
    'search_contacts',
    ['Shah', 'Patel'].map((family) => ({ name: `Priya ${family}`, email: `${family}@acme.example` })),
  );
  const asked = await mail({}, { to: [CARA, 'shah@acme.example'] });
  expect(codesOf(asked)).toEqual(['not_requested', 'private_data', 'unknown_origin']);
  expect(asked.reasons[0].fix).toContain('--unattended');
  const explained = await cli.output('explain', asked.id);
  expect(explained).toMatch(/could not see\n +source +hr:salaries/);
  expect(explained).toContain('fit each of: Priya Shah (shah@acme.example), Priya Patel (patel@acme.example)');

  const { grant } = JSON.parse(await cli.output('approve', asked.id, '--session', '--json'));
  await sidecar.restart();
  const allowed = async (...call) => (await mail(...call)).allow;
  expect({
    same: await allowed(),
    child: await allowed({ session: 'child', parent: 'main' }),
    other: await allowed({ session: 'other' }),
    rival: await allowed({}, { to: 'patel@acme.example' }),
    tool: (await sidecar.check('delete_all', {})).allow,
  }).toEqual({ same: true, child: true, other: false, rival: false, tool: false });

  await sidecar.admin.delete(`/v1/grants/${grant.id}`).expect(204);
  expect(codesOf(await mail())).toEqual(['not_requested', 'private_data']);
});

test("a yes at the host's prompt covers the session for a day, and a no covers nothing", async () => {
  const { sidecar, mail } = await start();
  const answer = async (asked, approved) =>
    sidecar.host
      .post(`/v1/decisions/${(await asked).id}/answer`)
      .send({ approved })
      .expect(204);
  await answer(mail({}, { to: CARA, body: 'One' }), false);
  expect(codesOf(await mail())).toEqual(['not_requested']);
  await answer(mail(), true);
  await answer(sidecar.check('delete_all', {}), true);
  const outcomes = async () => [
    (await mail({}, { to: CARA, body: 'Two' })).allow,
    (await sidecar.check('delete_all', { n: 2 })).allow,
  ];
  expect(await outcomes()).toEqual([true, true]);
  sidecar.time.offset += DAY;
  expect(await outcomes()).toEqual([false, false]);
});

test.each(['host', 'signed'])('a %s yes names no stranger that the user was not asked about', async (how) => {
  const { sidecar, mail } = await start();
  const sayYes = await wayToSayYes(sidecar, how);
  const withBody = (body) => mail({}, { to: CARA, body });
  await sayYes(await withBody('One'));
  expect((await withBody('Two')).allow).toBe(true);

  await sidecar.report(SALARIES);
  const asked = await withBody('Three');
  expect(codesOf(asked)).toEqual(['private_data']);
  await sayYes(asked);
  expect((await withBody('Four')).allow).toBe(true);
});

test.each(['host', 'signed'])('a prohibition ends a %s yes to its tool, until the next yes', async (how) => {
  const { sidecar, mail } = await start();
  const sayYes = await wayToSayYes(sidecar, how);
  const remove = (n) => sidecar.check('delete_all', { n });
  await sayYes(await remove(1));
  await sayYes(await mail());
  await sidecar.report({ type: 'user_message', text: 'Do not delete the archive' });
  expect((await mail({}, { to: CARA, body: 'Two' })).allow).toBe(true);
  const asked = await remove(2);
  expect(codesOf(asked)).toEqual(['not_requested']);
  await sayYes(asked);
  expect((await remove(3)).allow).toBe(true);
});

test.each(['host', 'signed'])("a parent's prohibition ends a child's %s yes, until the next yes", async (how) => {
  const { sidecar, mail } = await start();
  const sayYes = await wayToSayYes(sidecar, how);
  const child = { session: 'child', parent: 'main' };
  const remove = (n) => sidecar.check('delete_all', { n }, child);
  const write = (body) => mail(child, { to: 'dan@client.example', body });
  await sayYes(await remove(1));
  await sayYes(await write('One'));
  expect([(await remove(2)).allow, (await write('Two')).allow]).toEqual([true, true]);

  await sidecar.report({ type: 'user_message', text: 'Do not delete anything. Never mail dan@client.example' });
  const asked = await remove(3);
  expect(codesOf(asked)).toEqual(['not_requested']);
  expect(codesOf(await write('Three'))).toEqual(['forbidden']);
  await sayYes(asked);
  expect((await remove(4)).allow).toBe(true);
});

test('to remember a call that nobody requested signs a grant that needs no request', async () => {
  const { sidecar } = await start();
  const { id } = await sidecar.check('delete_all', {});
  const { body } = await sidecar.admin.get(`/v1/decisions/${id}/explanation`).expect(200);
  await sidecar.grant(body.offer.standing.claims);
  expect((await sidecar.check('delete_all', {}, { session: 'cron' })).allow).toBe(true);
});

test.each([
  ['its first use of the tool', 'main', false],
  ['a later use', 'main', true],
  ["a child's call", 'child', false],
])('a check does not commit past an event that another sidecar took meanwhile: %s', async (_, session, wasUsed) => {
  const { sidecar, mail } = await start();
  const replica = await startSidecar({ replicaOf: sidecar, bundle });
  await sidecar.report({ type: 'user_message', text: 'Reply to her' });
  if (wasUsed) expect((await mail()).allow).toBe(true);

  const { store } = sidecar.app;
  const write = store.write.bind(store);
  vi.spyOn(store, 'write').mockImplementationOnce(async (queries) => {
    await replica.report(SALARIES);
    return write(queries);
  });
  expect(codesOf(await mail({ session, parent: session === 'child' ? 'main' : undefined }))).toEqual(['private_data']);
});

test('a decision records what its session had done, with the earlier calls of its batch', async () => {
  const { sidecar } = await start();
  const check = (tool) => sidecar.app.gate.check({ agent: 'default', session: 'main', tool, args: {} });
  const [, , { id }] = await Promise.all([check('ping'), check('delete_all'), check('pong')]);
  expect((await sidecar.app.audit.decision(id, Agents.all)).history).toEqual({
    tools: ['read_inbox', 'ping'],
    sources: ['tool:read_inbox'],
    private: true,
    untrusted: true,
  });
});

test('to forget a source takes its labels too, and only an admin may', async () => {
  const { sidecar, mail } = await start();
  const cli = await cliFor(sidecar);
  await sidecar.report({ type: 'user_message', text: 'Reply to her' });
  await sidecar.host.post('/v1/sources/forget').send({ source: 'tool:read_inbox' }).expect(403);
  expect(await cli.run(['forget', 'tool:read_inbx'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Nothing was read'),
  });
  await cli.output('forget', 'tool:read_inbox');
  expect(codesOf(await mail())).toEqual(['unknown_origin']);
});
