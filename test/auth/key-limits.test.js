import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeDecision } from '../../src/cli/describe.js';
import { describeChange } from '../../src/console/wording.js';
import { callAs, enroll, grantBy, newSigner, signOffer } from '../support/people.js';
import { startSidecar } from '../support/sidecar.js';

const KIM = { to: 'kim@client.example' };

async function refusedCall(sidecar, agent, session) {
  const { id } = await callAs(sidecar, agent, 'send_email', KIM, session);
  return (await sidecar.admin.get(`/v1/decisions/${id}/explanation`).expect(200)).body;
}

const submit = (sidecar, grant, approval) => sidecar.admin.post('/v1/grants').send({ grant, approval });

test('a key signs for its own agents and purposes and for no others, whoever hands it in', async () => {
  const sidecar = await startSidecar();
  const names = ['ann', 'ann/mail', 'ann/mail/sub', 'anna/mail', 'Ann/mail', 'bob'];
  const holds = {
    ann: ['ann'],
    bob: ['bob'],
    'ann/*': ['ann/mail', 'ann/mail/sub', 'ann/*', 'ann/mail/*'],
    'ann/mail/*': ['ann/mail/sub', 'ann/mail/*'],
    '*': [...names, 'ann/*', 'ann/mail/*', '*'],
  };
  const attempts = {
    grants: async (signer, sub) => submit(sidecar, await grantBy(signer, 'ping', sub)),
    async approvals(signer, sub) {
      const { offer } = await refusedCall(sidecar, sub, crypto.randomUUID());
      return submit(sidecar, await signOffer(sidecar, signer, offer.once));
    },
    async memory(signer, sub) {
      const record = await signer.sign('zonegate-record+jwt', { sub, text: 'A note', destinations: [] });
      return sidecar.admin.post('/v1/memory/signed').send({ record });
    },
  };
  const some = (items) => fc.subarray(Object.keys(items), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(
    some(holds),
    some(attempts),
    fc.constantFrom(...holds['*']),
    async (agents, purposes, sub) => {
      const signer = await enroll(sidecar, { agents, purposes });
      for (const purpose of sub.endsWith('*') ? ['grants'] : Object.keys(attempts)) {
        const may = purposes.includes(purpose) && agents.some((agent) => holds[agent].includes(sub));
        expect((await attempts[purpose](signer, sub)).status, purpose).toBe(may ? 201 : 403);
      }
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 50 });
});

test("only an owner's key signs policy, names a provider or enrolls a key", async () => {
  const sidecar = await startSidecar();
  const wide = await enroll(sidecar, { agents: ['*'] });
  await expect(enroll(sidecar, { agents: ['ann'] }, wide)).rejects.toThrow("is not an owner's");
  const anything = { safeParse: (data) => ({ success: true, data }) };
  for (const typ of ['zonegate-bundle+jwt', 'zonegate-provider+jwt']) {
    const verify = async (signer) => sidecar.app.verifier.verify(await signer.sign(typ, {}), typ, anything);
    await expect(verify(wide)).rejects.toThrow("is not an owner's");
    await verify(await enroll(sidecar));
  }
  const { body } = await sidecar.admin.delete(`/v1/keys/${sidecar.signer.keyId}`).expect(409);
  expect(body.detail).toContain('the last key of an owner');
});

test('enrolling a key again cannot widen it', async () => {
  const sidecar = await startSidecar();
  const signer = await newSigner(sidecar);
  const endorse = (limits) => sidecar.signer.sign('zonegate-key+jwt', { enroll: signer.keyId, exp: 4e9, ...limits });
  const post = (endorsement) =>
    sidecar.admin.post('/v1/keys').send({ key: signer.publicKey, name: 'ann', endorsement });
  await post(await endorse({ purposes: ['grants'] })).expect(400);
  await post(await endorse({ agents: ['a*n'] })).expect(400);
  await post(await endorse({ agents: ['ann'] })).expect(201);
  await post().expect(201);
  await post(await endorse({})).expect(409);
  await submit(sidecar, await grantBy(signer, 'ping', 'bob')).expect(403);
});

test('a key for approvals signs what is offered, and no variation of it', async () => {
  const sidecar = await startSidecar();
  const signer = await enroll(sidecar, { agents: ['*'], purposes: ['approvals'] });
  const { offer } = await refusedCall(sidecar, 'ann');
  const { once, session, standing } = offer;
  for (const [draft, change] of [
    [standing, { allow: [{ kind: 'email', match: '*', from: ['any'] }] }],
    [standing, { tools: ['*'] }],
    [standing, { exp: 4e9 }],
    [standing, { remembers: undefined }],
    [standing, { sub: 'bob' }],
    [standing, { sub: '*' }],
    [session, { session: 'other' }],
    [session, { names: [{ kind: 'email', value: 'eve@other.example' }] }],
    [once, { approves: { ...once.claims.approves, untrusted: true } }],
    [once, { approves: { ...once.claims.approves, call: 'f'.repeat(64) } }],
  ]) {
    const { status } = await submit(sidecar, await signOffer(sidecar, signer, draft, change));
    expect(status, JSON.stringify(change)).toBe('sub' in change ? 404 : 403);
  }
  expect((await sidecar.admin.get('/v1/grants')).body.grants).toEqual([]);

  await submit(sidecar, await signOffer(sidecar, signer, standing), await signOffer(sidecar, signer, once)).expect(201);
  expect((await callAs(sidecar, 'ann', 'send_email', KIM, 'tomorrow')).allow).toBe(true);
});

test('the person for whom a web app signed is named in the log and in explanations', async () => {
  const sidecar = await startSidecar();
  const webApp = await enroll(sidecar, { agents: ['people/*'] });
  const [sub, act] = ['people/ann/mail', { sub: 'u17', name: 'Ann Lee' }];
  const { body: grant } = await submit(sidecar, await grantBy(webApp, 'send_email', sub, { act })).expect(201);
  const { id, offer } = await refusedCall(sidecar, sub);
  await submit(sidecar, await signOffer(sidecar, webApp, offer.once, { act: { sub: 'u18', name: 'Bo' } })).expect(201);
  const record = await webApp.sign('zonegate-record+jwt', { sub, act, text: 'A note', destinations: [] });
  await sidecar.admin.post('/v1/memory/signed').send({ record }).expect(201);

  const { body: explanation } = await sidecar.admin.get(`/v1/decisions/${id}/explanation`);
  expect(explanation.signers).toEqual({ [grant.id]: { key: 'more', act } });
  expect(describeDecision(explanation)).toMatch(
    /answered by +Bo \(u18\), with the key more.*signed by Ann Lee \(u17\)/s,
  );
  const { records } = (await sidecar.admin.get('/v1/audit?type=grant,approval,record_signed')).body;
  const people = records.map((each) => /by (.*?\))/.exec(describeChange(each))?.[1]);
  expect(people).toEqual(['Ann Lee (u17)', 'Bo (u18)', 'Ann Lee (u17)']);
  await submit(sidecar, await grantBy(webApp, 'ping', sub, { act: { name: 'No id' } })).expect(400);
});
