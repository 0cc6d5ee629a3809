import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Agents } from '../../src/util/agents.js';
import { startMemory } from '../memory/support.js';
import { enroll, grantBy } from '../support/people.js';
import { codesOf, startSidecar } from '../support/sidecar.js';

const NAMES_ANN = { type: 'user_message', text: 'Mail ann@acme.example' };
const ANN = { to: 'ann@acme.example' };

async function withMailGrant() {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*' }] });
  return sidecar;
}

test.each([
  ['a parent', { parent: 'named' }],
  ['an event', { events: [NAMES_ANN] }],
])('%s under a revoked token is not stored', async (_, more) => {
  const sidecar = await withMailGrant();
  await sidecar.report({ session: 'named', ...NAMES_ANN });
  const { id, token } = await sidecar.app.tokens.create({ scope: 'host' });
  const check = (body) =>
    sidecar
      .as(token)
      .post('/v1/check')
      .send({ session: 'main', tool: 'ping', args: {}, ...body });
  await check().expect(200);

  await sidecar.admin.delete(`/v1/tokens/${id}`).expect(204);
  await check(more).expect(401);
  expect(codesOf(await sidecar.check('send_email', ANN))).toEqual(['unknown_origin']);
});

test('an event whose token is revoked while its body is on the way is refused', async () => {
  const sidecar = await startSidecar();
  const { id, token } = await sidecar.app.tokens.create({ scope: 'host' });
  const slow = request(`${sidecar.url}/v1/events`, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  slow.write(' ');
  await sleep(100);
  await sidecar.app.tokens.revoke(id);
  const [response] = await once(slow.end(JSON.stringify({ session: 'main', ...NAMES_ANN })), 'response');
  expect(response.resume().statusCode).toBe(401);
});

test('a parent that one replica was told of counts on another that knew the session before', async () => {
  const sidecar = await withMailGrant();
  const replica = await startSidecar({ replicaOf: sidecar });
  await sidecar.report({ session: 'named', ...NAMES_ANN });
  expect((await replica.check('send_email', ANN)).allow).toBe(false);
  await sidecar.check('ping', {}, { parent: 'named' });
  expect((await replica.check('send_email', ANN)).allow).toBe(true);
});

test('a token ends with the token that made it', async () => {
  const sidecar = await startSidecar();
  const make = async (maker, body) => (await sidecar.as(maker.token).post('/v1/tokens').send(body).expect(201)).body;
  const statusOf = async ({ token }) =>
    (await sidecar.as(token).post('/v1/check').send({ session: 's', tool: 'ping', args: {} })).status;
  const ROLE = { scope: 'role', role: 'executor', session: 's' };
  const admin = await sidecar.app.tokens.create({ scope: 'admin' });
  const host = await make(admin, { scope: 'host' });
  const brief = await sidecar.app.tokens.create({
    scope: 'host',
    expiresAt: new Date(Date.now() + 60_000).toISOString(),
  });
  const roles = [await make(host, ROLE), await make(brief, ROLE), await make(sidecar, ROLE)];
  expect(await Promise.all(roles.map(statusOf))).toEqual([200, 200, 200]);

  await sidecar.admin.delete(`/v1/tokens/${admin.id}`).expect(204);
  sidecar.time.offset += 61_000;
  expect(await Promise.all([host, ...roles].map(statusOf))).toEqual([401, 401, 401, 200]);
  await expect(sidecar.app.tokens.create(ROLE, host.id)).rejects.toThrow('revoked');
});

test('a key ends with the key that enrolled it, and so does all that either signed', async () => {
  const { sidecar, post, texts, originsOf } = await startMemory();
  const second = await enroll(sidecar);
  const third = await enroll(sidecar, {}, second);
  for (const agent of ['default', 'other'])
    await sidecar.app.grants.submit(await grantBy(third, 'ping', agent), Agents.all);
  const claims = { sub: 'default', text: 'Reports go to Ann', destinations: [{ kind: 'email', value: ANN.to }] };
  await post('/signed', { record: await third.sign('zonegate-record+jwt', claims) }, 201);
  const kept = await sidecar.grant({ tools: ['pong'] });

  await sidecar.admin.delete(`/v1/keys/${second.keyId}`).expect(204);
  expect((await sidecar.app.grants.list({ agents: Agents.all })).map(({ id }) => id)).toEqual([kept.id]);
  expect(await texts('reports')).toEqual([]);
  expect(await originsOf(ANN.to)).not.toContain('trusted');
  await expect(sidecar.app.grants.submit(await grantBy(third, 'late'), Agents.all)).rejects.toThrow(
    'not an enrolled key',
  );
});

test.each(['submission', 'revocation'])(
  "a grant does not outlive its key when the %s's write is held up",
  async (held) => {
    const sidecar = await startSidecar();
    const replica = await startSidecar({ replicaOf: sidecar });
    const second = await enroll(sidecar);
    const grant = await grantBy(second, 'ping');
    const submit = (at) => at.admin.post('/v1/grants').send({ grant });
    const revoke = (at) => at.admin.delete(`/v1/keys/${second.keyId}`).expect(204);
    const [slow, quick] = held === 'submission' ? [submit, revoke] : [revoke, submit];

    const { store } = sidecar.app;
    const write = store.write.bind(store);
    vi.spyOn(store, 'write').mockImplementationOnce((queries) => quick(replica).then(() => write(queries)));
    await slow(sidecar);
    expect((await sidecar.check('ping', {})).allow).toBe(false);
  },
);

test('what changes authority is synced before the answer, and the rest within a second', async () => {
  const sidecar = await startSidecar();
  const sync = vi.spyOn(sidecar.app.store, 'sync');
  const syncsIn = async (work) => {
    sync.mockClear();
    await work();
    return sync.mock.settledResults.filter(({ type }) => type === 'fulfilled').length;
  };
  const { id } = await sidecar.grant({ tools: ['ping'], uses: 5 });
  expect(await syncsIn(() => sidecar.check('ping', {}))).toBeGreaterThan(0);
  expect(await syncsIn(() => sidecar.admin.delete(`/v1/grants/${id}`))).toBeGreaterThan(0);

  if (sidecar.settings.databaseUrl) return;
  await syncsIn(() => sidecar.report(NAMES_ANN));
  await vi.waitFor(() => expect(sync).toHaveBeenCalled(), { timeout: 10_000 });
});
