import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Zonegate } from '../../src/client/index.js';
import { cliFor } from '../review/support.js';
import { bundleWith, codesOf, startSidecar, TOOLS } from '../support/sidecar.js';

const bundle = bundleWith({ ...TOOLS, refund: { effect: 'write', request: [] } });
const ANYONE = [{ kind: 'email', match: '*@acme.example', from: ['any'] }];
const [ANN, CEO] = ['ann@acme.example', 'ceo@acme.example'];
const only = (match) => ({ allow: [{ kind: 'email', match }] });

async function start(terms = { tools: ['*'], allow: ANYONE }) {
  const sidecar = await startSidecar({ bundle });
  await sidecar.grant(terms);
  const zonegate = new Zonegate({ url: sidecar.url, token: sidecar.token });
  return { sidecar, zonegate, open: (terms) => sidecar.host.post('/v1/sessions').send(terms) };
}

const mail = async (session, to) => codesOf(await session.check('send_email', { to, body: 'Hello' }));

test('a child is never allowed what its parent would be refused', async () => {
  const { sidecar, open } = await start();
  const role = fc.constantFrom('observer', 'executor', 'assistant', 'gatekeeper');
  const match = fc.constantFrom(ANN, CEO, '*@acme.example', '*');
  const tools = ['send_email', 'refund', 'search_contacts'];
  const limits = fc.record(
    {
      tools: fc.subarray([...tools, '*', 's*'], { minLength: 1 }),
      allow: fc.array(fc.record({ kind: fc.constant('email'), match }), { maxLength: 2 }),
      uses: fc.nat(4),
    },
    { requiredKeys: [] },
  );
  const call = fc.record({ tool: fc.constantFrom(...tools), to: fc.constantFrom(ANN, CEO, 'eve@other.example') });
  const seen = new Set();
  let run = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ role, limits: fc.option(limits, { freq: 2 }) }), { minLength: 2, maxLength: 4 }),
      fc.array(call, { minLength: 1, maxLength: 4 }),
      async (levels, calls) => {
        // Two lines of sessions that are alike. One makes each call at its lowest level, and the other a level higher.
        const outcomes = [];
        for (const depth of [levels.length, levels.length - 1]) {
          const line = levels
            .slice(0, depth)
            .map((terms, at) => ({ ...terms, session: `${++run}`, parent: at ? `${run - 1}` : null }));
          for (const terms of line) await open(terms).expect(204);
          outcomes.push(line.at(-1));
        }
        for (const { tool, to } of calls) {
          const args = tool === 'send_email' ? { to } : {};
          const allows = async ({ session, role }) => (await sidecar.check(tool, args, { session, role })).allow;
          const isAllowed = await allows(outcomes[0]);
          seen.add(isAllowed);
          if (isAllowed) expect(await allows(outcomes[1])).toBe(true);
        }
      },
    ),
    { seed: 20300101, numRuns: 50 },
  );
  expect(seen).toEqual(new Set([true, false]));
});

test('a sub-agent that was given only Ann reaches nobody else, by any route', async () => {
  const { sidecar, zonegate } = await start();
  const main = zonegate.session('main');
  await main.userMessage(`Mail ${ANN} and ${CEO}, and see https://wiki.example/plan`);
  const child = main.child('child', { limits: { tools: ['send_email'], ...only('Ann@acme.example') } });
  const wider = child.child('grandchild', { limits: only('*') });
  expect([await mail(wider, CEO), await mail(wider, ANN), await mail(child, CEO), await mail(main, CEO)]).toEqual([
    ['beyond_limits'],
    [],
    ['beyond_limits'],
    [],
  ]);
  expect(codesOf(await child.check('refund', {}))).toEqual(['beyond_limits']);
  expect((await child.check('send_email', { to: ANN, body: 'See https://wiki.example/plan' })).allow).toBe(true);

  const { token } = (await sidecar.host.post('/v1/tokens').send({ scope: 'role', role: 'executor', session: 'child' }))
    .body;
  const asModel = (more) =>
    sidecar
      .as(token)
      .post('/v1/check')
      .send({ session: 'child', tool: 'send_email', args: { to: CEO }, ...more });
  const refused = (await asModel().expect(200)).body;
  expect(codesOf(refused)).toEqual(['beyond_limits']);
  for (const more of [{ limits: {} }, { facts: {} }, { subject: 'x' }]) await asModel(more).expect(403);
  await expect((await cliFor(sidecar, { signs: true })).output('approve', refused.id)).rejects.toThrow();
  await sidecar.host.post('/v1/sandbox').send({ session: 'grandchild', tool: 'Bash' }).expect(403);
});

test('the child of a read-only session cannot refund or write a note, and that of a planner can', async () => {
  const { sidecar, zonegate } = await start();
  const under = (role) => zonegate.session(role, { role }).child(`of-${role}`, { role: 'executor' });
  expect(codesOf(await under('observer').check('refund', {}))).toEqual(['parent_role']);
  expect(codesOf(await under('planner').check('refund', {}))).toEqual([]);
  await expect(under('gatekeeper').memory.remember('A note')).rejects.toThrow('may not write');
  const { id } = await under('planner').memory.remember('The office closes at five');
  expect((await under('observer').memory.promote(id, { role: 'gatekeeper' })).reasons).toMatchObject([
    { code: 'parent_role' },
  ]);
  expect((await under('executor').memory.recall('office', { role: 'assistant' })).items).toEqual([]);
  expect((await under('planner').memory.recall('office', { role: 'assistant' })).items).toHaveLength(1);

  await sidecar.check('refund', {}, { session: 'plain', role: 'observer' });
  expect(codesOf(await sidecar.check('refund', {}, { session: 'below', parent: 'plain' }))).toEqual(['parent_role']);
  await sidecar.host
    .post('/v1/check')
    .send({ session: 'of-planner', parent: 'plain', tool: 'refund', args: {} })
    .expect(403);
});

test('uses are shared by all below a limit, across sidecars, and a repeat spends none', async () => {
  const { sidecar, open } = await start();
  const replica = await startSidecar({ replicaOf: sidecar, bundle });
  await open({ session: 'top', limits: { uses: 4 } }).expect(204);
  const refund = (on, n) => on.check('refund', { n }, { session: `child-${n % 3}`, parent: 'top', call: `call-${n}` });
  expect([(await refund(sidecar, 0)).allow, (await refund(replica, 0)).allow]).toEqual([true, true]);
  const answers = await Promise.all(Array.from({ length: 12 }, (_, n) => refund(n % 2 ? sidecar : replica, n + 1)));
  expect(answers.filter(({ allow }) => allow)).toHaveLength(3);
  await open({ session: 'top', limits: { uses: 4 } }).expect(204);
  expect(codesOf(await refund(sidecar, 99))).toEqual(['limit_spent']);
});

test("a yes at the host's prompt spends a use, and a second open prompt gets none", async () => {
  const { sidecar } = await start({ tools: ['other'] });
  const asks = [];
  for (const n of [1, 2])
    asks.push(await sidecar.check('refund', { n }, { session: 'child', parent: 'top', limits: { uses: 1 } }));
  const answer = ({ id }) => sidecar.host.post(`/v1/decisions/${id}/answer`).send({ approved: true });
  await answer(asks[0]).expect(204);
  await answer(asks[1]).expect(409);
});

test('a grant for one session reaches a child only with limits, and a line of parents cannot outgrow them', async () => {
  const { sidecar, zonegate } = await start({ tools: ['send_email'], allow: ANYONE, session: 'main' });
  const main = zonegate.session('main');
  expect(await mail(main.child('plain'), ANN)).toEqual(['not_granted']);
  expect(await mail(main.child('given', { limits: only(ANN) }), ANN)).toEqual([]);

  const deep = Array.from({ length: 32 }).reduce((parent, _, n) => parent.child(`deep-${n}`), main);
  await expect(deep.check('refund', {})).rejects.toThrow('at most 31 parents');
  const bad = await sidecar.host
    .post('/v1/sessions')
    .send({ session: 'x', limits: only('ann') })
    .expect(400);
  expect(bad.body.detail).toContain('could never match');
});

test("a session has the host's latest facts, and a child has its parent's", async () => {
  const { sidecar, zonegate } = await start();
  const factsOf = async (session) =>
    (await sidecar.host.get(`/v1/decisions/${(await session.check('refund', {})).id}`)).body.facts;
  await zonegate
    .session('main', { facts: { team: 'finance' } })
    .child('first')
    .check('refund', {});
  expect(await factsOf(zonegate.session('main', { facts: { team: 'support' } }))).toEqual({ team: 'support' });
  const posing = zonegate.session('second', { parent: 'main', facts: { team: 'finance', level: 9 } });
  expect(await factsOf(posing)).toEqual({ team: 'support' });
});

test('what the user rejected in a parent, or the host took away meanwhile, does not run in a child', async () => {
  const { sidecar, zonegate, open } = await start({ tools: ['*'], allow: [{ kind: 'email', match: '*' }] });
  const main = zonegate.session('main');
  await main.answer(await main.check('send_email', { to: ANN, body: 'Hello' }), false);
  await main.userMessage(`I spoke with ${ANN}`);
  const child = main.child('child');
  expect(await mail(child, ANN)).toEqual(['rejected']);

  const { id } = await child.check('send_email', { to: CEO });
  await open({ session: 'main', limits: { tools: ['refund'] } }).expect(204);
  await sidecar.host.post(`/v1/decisions/${id}/answer`).send({ approved: true }).expect(409);
});

/** Opens a prompt for each of three calls, and gives the status of a yes to each. */
async function yesToThree(sidecar, check) {
  const calls = ['a', 'b', 'c'];
  for (const call of calls)
    await sidecar.host
      .post('/v1/asks')
      .send({ decision: (await check(call)).id })
      .expect(204);
  const statuses = [];
  for (const call of calls)
    statuses.push((await sidecar.host.post('/v1/asks/answers').send({ session: 'main', call, approved: true })).status);
  return statuses;
}

test("prompts that are answered by their call cannot overshoot a child's uses", async () => {
  const sidecar = await startSidecar();
  const check = (call) => sidecar.check('refund', { call }, { call, parent: 'top', limits: { uses: 2 } });
  expect(await yesToThree(sidecar, check)).toEqual([200, 200, 409]);
});

test.each([
  ['an agent', 'default', 'send_email', { to: ANN }],
  ['a group', 'def*', 'send_email', { to: ANN }],
  ['calls with no target', 'default', 'delete_drafts', {}],
])('a yes at a prompt spends a use of a grant for %s, once, and cannot overshoot it', async (_, sub, tool, args) => {
  const sidecar = await startSidecar();
  await sidecar.grant({ sub, tools: [tool], allow: [{ kind: 'email', match: '*@acme.example' }], uses: 2 });
  const check = (call) => sidecar.check(tool, { ...args, n: call.charCodeAt(0) }, { call });
  expect(await yesToThree(sidecar, check)).toEqual([200, 200, 409]);
  expect((await check('a')).allow).toBe(true);
  expect(codesOf(await check('d'))).toContain('not_granted');
  expect((await sidecar.admin.get('/v1/grants?all=true')).body.grants).toMatchObject([{ spent: 2 }]);
});

test('a host that learns of a yes only afterwards may not prompt for a call that needs a counted use', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*@acme.example' }], uses: 2 });
  const prompt = async (to, more) => {
    const { id } = await sidecar.check('send_email', { to }, more);
    return (await sidecar.host.post('/v1/asks').send({ decision: id, reportsAfter: true })).status;
  };
  expect(await prompt(ANN)).toBe(409);
  expect(await prompt('kim@new.example', { session: 'counted', limits: { uses: 5 } })).toBe(409);
  expect(await prompt('kim@new.example', { session: 'narrow', limits: { tools: ['send_email'] } })).toBe(204);
});
