import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { changeSetting } from '../../src/store/settings.js';
import { HOUR } from '../../src/util/time.js';
import { callAs, enroll, grantBy, signOffer } from '../support/people.js';
import { startSidecar } from '../support/sidecar.js';

const allows = async (...call) => (await callAs(...call)).allow;

test('on every sidecar, a grant covers just the agents of its group, until it is revoked or spent', async () => {
  const first = await startSidecar();
  const sidecars = [first, await startSidecar({ replicaOf: first })];
  const agents = ['ann', 'ann/a', 'ann/b', 'Ann/a', 'a_n/a', '\u{1F600}/a'];
  const members = {
    '*': agents,
    'ann/*': ['ann/a', 'ann/b'],
    'a_n/*': ['a_n/a'],
    '\u{1F600}/*': ['\u{1F600}/a'],
    'ann/a': ['ann/a'],
  };
  const step = fc.record({
    at: fc.constantFrom(0, 1),
    agent: fc.constantFrom(...agents),
    revokes: fc.nat(5).map((roll) => roll === 0),
  });
  const outcomes = new Set();
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(members)),
    fc.constantFrom(undefined, 1, 2),
    fc.array(step, { minLength: 6, maxLength: 10 }),
    async (sub, uses, steps) => {
      const tool = crypto.randomUUID();
      const { id } = await first.grant({ sub, tools: [tool], uses });
      let left = uses ?? Infinity;
      for (const { at, agent, revokes } of steps) {
        if (revokes) {
          await sidecars[1 - at].admin.delete(`/v1/grants/${id}`).expect(204);
          left = 0;
        }
        const expected = members[sub].includes(agent) && left-- > 0;
        expect(await allows(sidecars[at], agent, tool), agent).toBe(expected);
        outcomes.add(expected);
      }
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 40 });
  expect(outcomes.size).toBe(2);
  const verdict = await first.admin.post('/v1/audit/verify').send({}).responseType('blob');
  expect(String(verdict.body)).toContain('"intact":true');
});

test('agents that race on two sidecars spend each use once', async () => {
  const first = await startSidecar();
  const sidecars = [first, await startSidecar({ replicaOf: first })];
  await first.grant({ sub: 'team/*', tools: ['ping'], uses: 5 });
  const answers = await Promise.all(
    Array.from({ length: 24 }, (_, n) => allows(sidecars[n % 2], `team/${n % 7}`, 'ping')),
  );
  expect(answers.filter(Boolean)).toHaveLength(5);
  expect((await first.admin.get('/v1/grants?all=true')).body.grants).toMatchObject([{ spent: 5, status: 'spent' }]);
});

test('a check is decided again if another agent takes the last use before its write', async () => {
  const first = await startSidecar();
  const second = await startSidecar({ replicaOf: first });
  await first.grant({ sub: 'team/*', tools: ['ping'], uses: 1 });
  const { store } = first.app;
  const write = store.write.bind(store);
  let quick;
  vi.spyOn(store, 'write').mockImplementationOnce(async (queries) => {
    quick = await allows(second, 'team/b', 'ping');
    return write(queries);
  });
  expect([await allows(first, 'team/a', 'ping'), quick]).toEqual([false, true]);
});

test("a group's grant ends with its key, and no clock revives one that has expired", async () => {
  const sidecar = await startSidecar();
  const signer = await enroll(sidecar, { agents: ['team/*'] });
  await sidecar.admin
    .post('/v1/grants')
    .send({ grant: await grantBy(signer, 'ping', 'team/*') })
    .expect(201);
  await sidecar.grant({ sub: 'team/*', tools: ['pong'] });
  const both = () => Promise.all(['ping', 'pong'].map((tool) => allows(sidecar, 'team/a', tool)));
  expect(await both()).toEqual([true, true]);
  await sidecar.admin.delete(`/v1/keys/${signer.keyId}`).expect(204);
  expect(await both()).toEqual([false, true]);
  sidecar.time.offset += 2 * HOUR;
  expect(await both()).toEqual([false, false]);
  sidecar.time.offset -= 2 * HOUR;
  expect([await both(), await both()].flat()).not.toContain(true);
});

test("a member sees its group's grant, and cannot revoke it for the others", async () => {
  const sidecar = await startSidecar();
  const { id } = await sidecar.grant({ sub: 'team/*', tools: ['ping'] });
  const as = async (request) => sidecar.as((await sidecar.app.tokens.create(request)).token);
  const member = await as({ scope: 'host', agent: 'team/a' });
  expect((await member.get('/v1/grants')).body.grants).toMatchObject([{ id, agent: 'team/*', group: true }]);
  expect((await sidecar.host.get('/v1/grants')).body.grants).toEqual([]);
  await member.delete(`/v1/grants/${id}`).expect(403);
  await sidecar.host.delete(`/v1/grants/${id}`).expect(404);
  await (await as({ scope: 'approver', agents: ['team/*'] })).delete(`/v1/grants/${id}`).expect(204);
});

test('a star is a group only where its signer meant one', async () => {
  const sidecar = await startSidecar();
  await expect(sidecar.grant({ sub: '*/mail', tools: ['ping'] })).rejects.toThrow('only at the end');
  await sidecar.admin.post('/v1/tokens').send({ scope: 'host', agent: 'team/*' }).expect(400);

  // An earlier release could make a token for an agent of this name.
  const { id } = await callAs(sidecar, '*', 'ping');
  const { offer } = (await sidecar.admin.get(`/v1/decisions/${id}/explanation`)).body;
  await sidecar.admin
    .post('/v1/grants')
    .send({ grant: await signOffer(sidecar, sidecar.signer, offer.standing) })
    .expect(201);
  expect([await allows(sidecar, '*', 'ping'), await allows(sidecar, 'ann', 'ping')]).toEqual([true, false]);

  await sidecar.app.store.write(changeSetting('groups_since', '1000'));
  await expect(sidecar.grant({ sub: '*', tools: ['ping'], iat: 999 })).rejects.toThrow('before this store knew groups');
});
