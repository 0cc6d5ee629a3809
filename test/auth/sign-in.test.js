import supertest from 'supertest';
import { expect, test } from 'vitest';
import { providerTermsSchema } from '../../src/schema/provider.js';
import { HOUR, MINUTE } from '../../src/util/time.js';
import {
  beginSignIn,
  CLIENT_SECRET,
  callAs,
  enroll,
  finishSignIn,
  grantBy,
  newSigner,
  PEOPLE,
  signIn,
  signOffer,
  visitProvider,
  withProvider,
} from '../support/people.js';
import { startSidecar } from '../support/sidecar.js';

const [ANNS, BOBS] = ['people/ann@acme.example/mail', 'people/bob@acme.example/mail'];
const KIM = { to: 'kim@client.example' };

async function company(options) {
  const sidecar = await startSidecar({ clientSecret: CLIENT_SECRET });
  return { sidecar, ...(await withProvider(sidecar, options)) };
}

async function offerFor(sidecar, agent) {
  const { id } = await callAs(sidecar, agent, 'send_email', KIM);
  return { id, ...(await sidecar.admin.get(`/v1/decisions/${id}/explanation`)).body.offer };
}

async function attempt(sidecar, person, change) {
  const keys = [(await newSigner(sidecar)).publicKey];
  return finishSignIn(sidecar, { ...(await visitProvider(sidecar, person)), keys, ...change });
}

test('a person signs in across two sidecars, sees their own calls, and is named beside their answers', async () => {
  const { sidecar, issuer } = await company();
  const replica = await startSidecar({ replicaOf: sidecar, clientSecret: CLIENT_SECRET });
  const ann = await signIn(sidecar, 'ann', replica);
  const act = { sub: 'ann', iss: issuer, name: 'Ann Lee', email: 'ann@acme.example' };
  expect(ann).toMatchObject({ scope: 'approver', agents: ['people/ann@acme.example/*'], person: act });

  const [own, other] = [await offerFor(sidecar, ANNS), await offerFor(sidecar, BOBS)];
  expect((await ann.api.get('/v1/approvals')).body.approvals.map(({ id }) => id)).toEqual([own.id]);
  await ann.api.post(`/v1/approvals/${other.id}/rejection`).expect(404);
  const grant = await signOffer(sidecar, ann.signer, own.once, { act: { sub: 'bob', name: 'Bob Ray' } });
  await ann.api.post('/v1/grants').send({ grant }).expect(201);
  expect((await callAs(replica, ANNS, 'send_email', KIM)).allow).toBe(true);

  const again = await offerFor(sidecar, ANNS);
  await ann.api.post(`/v1/approvals/${again.id}/rejection`).expect(204);
  const { records } = (await replica.admin.get('/v1/audit?type=approval,rejection')).body;
  expect(records).toMatchObject([{ act }, { grant: { act } }]);
  for (const [{ id }, status] of [
    [own, 'approved'],
    [again, 'rejected'],
  ]) {
    expect((await ann.api.get(`/v1/decisions/${id}/explanation`)).body).toMatchObject({ status, answeredBy: { act } });
  }
  expect(sidecar.logged.concat(replica.logged).join()).not.toContain(CLIENT_SECRET);
});

test("a browser key signs its person's answers while they are signed in, and nothing else", async () => {
  const { sidecar, terms } = await company();
  const [ann, bob] = [await signIn(sidecar, 'ann'), await signIn(sidecar, 'bob')];
  const [own, other] = [await offerFor(sidecar, ANNS), await offerFor(sidecar, BOBS)];
  const [once, standing] = await Promise.all(
    [own.once, own.standing].map((draft) => signOffer(sidecar, ann.signer, draft)),
  );
  const record = await ann.signer.sign('zonegate-record+jwt', { sub: ANNS, text: 'A note', destinations: [] });
  const provider = await ann.signer.sign('zonegate-provider+jwt', terms);
  const forBob = await signOffer(sidecar, ann.signer, other.once);

  for (const [api, path, body] of [
    [ann.api, 'grants', { grant: await grantBy(ann.signer, 'ping', ANNS) }],
    [ann.api, 'grants', { grant: await signOffer(sidecar, ann.signer, own.standing, { tools: ['*'] }) }],
    [ann.api, 'grants', { grant: forBob }],
    [bob.api, 'grants', { grant: forBob }],
    [sidecar.admin, 'grants', { grant: once }],
    [(await signIn(sidecar, 'ann')).api, 'grants', { grant: once }],
    [ann.api, 'memory/signed', { record }],
    [sidecar.admin, 'provider', { provider }],
  ]) {
    await api.post(`/v1/${path}`).send(body).expect(403);
  }
  await expect(enroll(sidecar, {}, ann.signer)).rejects.toThrow("is not an owner's");

  await ann.api.post('/v1/grants').send({ grant: standing, approval: once }).expect(201);
  const remembered = async () => (await callAs(sidecar, ANNS, 'send_email', KIM, 'later')).allow;
  sidecar.time.offset += 8 * HOUR;
  await ann.api.get('/v1/approvals').expect(401);
  expect(await remembered()).toBe(true);
  await sidecar.admin.delete(`/v1/keys/${ann.key}`).expect(204);
  expect(await remembered()).toBe(false);
});

test('a key stays with the person who bound it, and its revocation signs them out', async () => {
  const { sidecar } = await company();
  const ann = await signIn(sidecar, 'ann');
  const spare = await newSigner(sidecar);
  const keyOf = async (person, ...signers) => {
    const { body } = await attempt(sidecar, person, { keys: signers.map(({ publicKey }) => publicKey) });
    return body.key ?? body.code;
  };
  expect(await keyOf('ann', ann.signer, spare)).toBe(ann.key);
  expect(await keyOf('bob', ann.signer)).toBe('conflict');
  expect(await keyOf('bob', sidecar.signer)).toBe('conflict');
  expect(await keyOf('bob', ann.signer, spare)).toBe(spare.keyId);
  expect((await ann.api.get('/v1/keys')).body.keys.map(({ id }) => id)).toEqual([sidecar.signer.keyId, ann.key]);

  await sidecar.admin.delete(`/v1/keys/${ann.key}`).expect(204);
  await ann.api.get('/v1/approvals').expect(401);
  expect(await keyOf('ann', ann.signer)).toBe('conflict');
});

test("the provider's answer works once, in time, and only with the ticket that asked for it", async () => {
  const { sidecar } = await company();
  const keys = [(await newSigner(sidecar)).publicKey];
  const finish = (returned) => finishSignIn(sidecar, { ...returned, keys });
  const [first, second] = [await visitProvider(sidecar, 'ann'), await visitProvider(sidecar, 'bob')];
  const stolenCode = new URLSearchParams(second.query);
  stolenCode.set('code', new URLSearchParams(first.query).get('code'));
  await finish({ ...second, query: `?${stolenCode}` }).expect(401);
  await finish({ ...first, query: second.query }).expect(401);
  await finish({ ...second, ticket: 'a.b.c' }).expect(401);
  await finish(second).set('origin', 'https://other.example').expect(403);
  await finish(second).expect(201);
  await finish(second).expect(401);
  expect((await attempt(sidecar, 'nobody')).body.detail).toContain('the provider says access_denied');

  const late = await visitProvider(sidecar, 'bob');
  sidecar.time.offset += 15 * MINUTE;
  expect((await finish(late).expect(401)).body.detail).toContain('took too long');
});

test('claims give agents only where they cannot reach into those of another', async () => {
  const people = {
    ann: PEOPLE.ann,
    unverified: { email: 'ann@acme.example', email_verified: false },
    silent: { email: 'ann@acme.example' },
    odd: { email: 'ann@acme.example/mail', email_verified: true, groups: ['*', 'sales/eu', '', 7] },
  };
  const agents = ['people/{email}/*', 'teams/{groups}/*'];
  const { sidecar, terms } = await company({ people, agents, scopes: ['email', 'groups'] });
  expect((await signIn(sidecar, 'ann')).agents).toEqual(['people/ann@acme.example/*', 'teams/sales/*']);
  for (const person of ['unverified', 'silent', 'odd']) {
    expect((await attempt(sidecar, person)).body).toMatchObject({
      status: 403,
      detail: expect.stringContaining('no agents'),
    });
  }

  const { exp: _, ...valid } = terms;
  expect(providerTermsSchema.safeParse(valid).success).toBe(true);
  for (const change of [
    { agents: ['{email}*'] },
    { agents: ['*'] },
    { agents: ['{sub}/*', 'teams/{groups}/*'] },
    { issuer: 'http://login.acme.example' },
    { url: 'http://gate.acme.example' },
  ]) {
    expect(providerTermsSchema.safeParse({ ...valid, ...change }).success, JSON.stringify(change)).toBe(false);
  }
});

test.each([
  ['its removal', ({ admin }) => admin.delete('/v1/provider').expect(204)],
  ['its successor', (sidecar) => withProvider(sidecar)],
  ['the revocation of its signer', ({ admin }, by) => admin.delete(`/v1/keys/${by.keyId}`).expect(204)],
])("a provider's sessions end with %s, and it cannot be posted again", async (_, end) => {
  const sidecar = await startSidecar({ clientSecret: CLIENT_SECRET });
  const by = await enroll(sidecar);
  const { provider } = await withProvider(sidecar, { by });
  const [ann, underWay] = [await signIn(sidecar, 'ann'), await visitProvider(sidecar, 'bob')];
  await end(sidecar, by);
  await ann.api.get('/v1/approvals').expect(401);
  await finishSignIn(sidecar, { ...underWay, keys: [(await newSigner(sidecar)).publicKey] }).expect(401);
  expect((await sidecar.admin.post('/v1/provider').send({ provider })).ok).toBe(false);
});

test('a public client works, and so does a provider that takes the secret only in a header', async () => {
  const sidecar = await startSidecar();
  await withProvider(sidecar, { client: { client_secret: undefined, token_endpoint_auth_method: 'none' } });
  expect((await signIn(sidecar, 'ann')).person.name).toBe('Ann Lee');
  const strict = await company({
    settings: { clientAuthMethods: ['client_secret_basic'], conformIdTokenClaims: false },
  });
  expect((await signIn(strict.sidecar, 'bob')).person.name).toBe('Bob Ray');
});

test('a missing provider, a wrong secret and a provider that is down are each named', async () => {
  const sidecar = await startSidecar({ clientSecret: 'wrong' });
  expect((await supertest(sidecar.url).get('/v1/console/provider').expect(200)).body).toEqual({});
  expect((await beginSignIn(sidecar).expect(404)).body.detail).toContain('There is no provider');
  await withProvider(sidecar);
  expect((await attempt(sidecar, 'ann')).body.detail).toMatch(/invalid_client|id or secret/);
  (await withProvider(sidecar)).stop();
  expect((await beginSignIn(sidecar).expect(503)).body.detail).toContain('Cannot discover the provider');
});

const REFRESHING = {
  client: { grant_types: ['authorization_code', 'refresh_token'] },
  settings: { issueRefreshToken: () => true, rotateRefreshToken: true },
};
const ID_TOKEN_ONLY = { features: { devInteractions: { enabled: false }, userinfo: { enabled: false } } };
const WAYS_TO_ASK = [
  ['its user info', {}],
  ['a refresh token', REFRESHING],
  ['a refreshed ID token', { ...REFRESHING, settings: { ...REFRESHING.settings, ...ID_TOKEN_ONLY } }],
];

test.each(WAYS_TO_ASK)('by %s, the provider ends the session of somebody removed or demoted', async (_, way) => {
  const people = { ...structuredClone(PEOPLE), cy: { groups: ['hr'] }, di: { groups: ['hr'] } };
  const agents = ['people/{email}/*', 'teams/{groups}/*'];
  const { sidecar } = await company({ ...way, people, agents, scopes: ['email', 'groups'] });
  const [ann, bob, cy, di] = await Promise.all(Object.keys(people).map((name) => signIn(sidecar, name)));
  const stream = await fetch(`${sidecar.url}/v1/audit/follow`, { headers: { authorization: `Bearer ${di.token}` } });
  const approve = async ({ api, signer }, agent) =>
    api.post('/v1/grants').send({ grant: await signOffer(sidecar, signer, (await offerFor(sidecar, agent)).once) });
  people.ann.groups = [];
  people.bob.groups = ['hr'];
  delete people.cy;
  delete people.di;

  expect((await approve(ann, 'teams/sales/mail')).body).toMatchObject({
    status: 401,
    detail: expect.stringContaining('provider has ended'),
  });
  expect((await callAs(sidecar, 'teams/sales/mail', 'send_email', KIM)).allow).toBe(false);
  await ann.api.get('/v1/approvals').expect(401);
  expect((await approve(bob, BOBS)).status).toBe(201);
  sidecar.time.offset += MINUTE;
  await cy.api.get('/v1/approvals').expect(401);
  await bob.api.get('/v1/approvals').expect(200);
  await stream.text().catch(() => {});
  expect((await sidecar.app.tokens.list()).find(({ id }) => id === di.id).revokedAt).toBeDefined();
});

test('the scope offline_access gets a refresh token, and so a session of eight hours', async () => {
  const { sidecar } = await company({ client: REFRESHING.client, scopes: ['email', 'offline_access'] });
  expect(Date.parse((await signIn(sidecar, 'ann')).expiresAt) - Date.now()).toBeGreaterThan(7 * 60 * MINUTE);
});

test('requests on two sidecars never use one refresh token twice', async () => {
  const { sidecar } = await company(REFRESHING);
  const replica = await startSidecar({ replicaOf: sidecar, clientSecret: CLIENT_SECRET });
  const { token } = await signIn(sidecar, 'ann');
  const { id } = await offerFor(sidecar, ANNS);
  const rejections = [sidecar, replica, sidecar, replica].map(({ as }) =>
    as(token).post(`/v1/approvals/${id}/rejection`),
  );
  expect((await Promise.all(rejections)).map(({ status }) => status)).toEqual([204, 204, 204, 204]);
});

test('while the provider is down, a person can only sign out', async () => {
  const { sidecar, stop } = await company();
  const ann = await signIn(sidecar, 'ann');
  stop();
  await ann.api.post(`/v1/approvals/${(await offerFor(sidecar, ANNS)).id}/rejection`).expect(503);
  await ann.api.delete(`/v1/tokens/${ann.id}`).expect(204);
});

test('a provider that cannot be asked again signs nobody in', async () => {
  const { sidecar } = await company({ settings: ID_TOKEN_ONLY });
  expect((await attempt(sidecar, 'ann')).body.detail).toContain('offline_access');
});
