import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { approvalOf } from '../../src/review/offer.js';
import { Agents } from '../../src/util/agents.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { bundleOf, FROZEN, grantMail, moveTo, push } from './support.js';

const to = 'ann@acme.example';

async function sidecarWithRules(bundle = FROZEN) {
  const sidecar = await startSidecar();
  moveTo(sidecar, 10);
  await grantMail(sidecar);
  await push(sidecar, bundle);
  return sidecar;
}

test("a rule's code and message reach the answer and the audit log", async () => {
  const sidecar = await sidecarWithRules();
  expect((await sidecar.check('send_email', { to: 'kim@client.example' })).allow).toBe(true);
  moveTo(sidecar, 17.5);
  const answer = await sidecar.check('send_email', { to: 'kim@client.example' });
  const reasons = [{ code: 'after_hours', message: 'No outside mail after 18:00', decision: 'deny', rule: true }];
  expect(answer).toMatchObject({ allow: false, reasons });
  expect(await sidecar.app.audit.decision(answer.id, Agents.all)).toMatchObject({ reasons });
});

test("an approval lifts a rule's ask, once", async () => {
  const sidecar = await sidecarWithRules();
  const check = (call) => sidecar.check('send_email', { to, subject: 'URGENT' }, { call });
  const asked = await check('1');
  expect(asked).toMatchObject({ decision: 'ask', reasons: [{ code: 'urgent', param: 'subject' }] });
  await sidecar.grant(approvalOf(await sidecar.app.audit.decision(asked.id, Agents.all)));
  expect([(await check('2')).decision, (await check('3')).decision]).toEqual(['allow', 'ask']);
});

test('a call with as many refused targets as it may have gets each reason, in order', async () => {
  const sidecar = await startSidecar();
  const many = Array.from({ length: 1000 }, (_, n) => `a${n}@acme.example`);
  const { reasons } = await sidecar.check('send_email', { to: many });
  expect(reasons.map(({ value }) => value)).toEqual(many);
});

test('counts are exact when calls race on two sidecars', async () => {
  const sidecar = await sidecarWithRules();
  const replica = await startSidecar({ replicaOf: sidecar });
  const checks = Array.from({ length: 60 }, (_, n) => (n % 2 ? sidecar : replica).check('send_email', { to }));
  const refused = (await Promise.all(checks)).filter(({ allow }) => !allow);
  expect(refused.map(({ reasons }) => reasons[0].message)).toEqual(Array(40).fill('20 mails went this hour'));
  moveTo(sidecar, 11.1);
  expect((await replica.check('send_email', { to })).allow).toBe(true);
});

test.each([
  ['runs away in time', 'spin', {}, 'it ran for more than'],
  ['runs away in memory', 'grow', { text: 'word '.repeat(200) }, /more than 256 MB|it ran for more than/],
  ['gives two values', 'clash', {}, /rules\.rego:\d+.*conflict/],
  ['passes a built-in the wrong type', 'send_email', { to, subject: ['urgent'] }, 'lower() was given'],
])('a rule that %s costs that call alone', async (_, tool, args, why) => {
  const sidecar = await sidecarWithRules();
  const check = (request) => sidecar.app.gate.check({ agent: 'default', session: 'main', ...request });
  const ordinary = { tool: 'send_email', args: { to } };
  const [before, failed, after] = await Promise.all([ordinary, { tool, args }, ordinary].map(check));
  expect(failed).toMatchObject({ allow: false, decision: 'deny', reasons: [{ code: 'policy_error' }] });
  expect(failed.reasons[0].fix).toMatch(why);
  expect([before, after, await check(ordinary)].map(({ allow }) => allow)).toEqual([true, true, true]);
});

test('other calls of the agent are answered while a rule runs away', async () => {
  const sidecar = await sidecarWithRules();
  const { slowRules, gate } = sidecar.app;
  const check = (session, tool, args) => gate.check({ agent: 'default', session, tool, args });
  const inTurn = slowRules.inTurn.bind(slowRules);
  let meanwhile;
  vi.spyOn(slowRules, 'inTurn').mockImplementation(async (request, decide) => {
    if (request.tool === 'spin') meanwhile = await check('main', 'send_email', { to });
    return inTurn(request, decide);
  });
  expect((await check('other', 'spin', {})).reasons[0].fix).toMatch('more than 500 ms');
  expect(meanwhile.allow).toBe(true);
});

test('rules that are always too slow for the main thread still decide, with exact counts', async () => {
  const sidecar = await sidecarWithRules();
  const { rules } = sidecar.app.policies.current.engine;
  const late = () => ({ reasons: [], failure: 'late', isLate: true });
  vi.spyOn(rules, 'batch').mockImplementation((work) => work(late));
  expect(codesOf(await sidecar.check('send_email', { to, subject: 'URGENT' }))).toEqual(['urgent']);
  const answers = await Promise.all(Array.from({ length: 30 }, () => sidecar.check('send_email', { to })));
  expect(answers.flatMap(codesOf)).toEqual(Array(10).fill('mail_rate'));
});

test("the thread's answer is of no use once the counts have changed", async () => {
  const sidecar = await sidecarWithRules();
  const { slowRules, policies } = sidecar.app;
  const { rules } = policies.current.engine;
  const late = { reasons: [], failure: 'late', isLate: true };
  vi.spyOn(rules, 'batch').mockImplementation((work) =>
    work((input) => (input.call.session === 'slow' ? late : rules.refuse(input))),
  );
  const inTurn = slowRules.inTurn.bind(slowRules);
  const mail = (session) => sidecar.check('send_email', { to }, { session });
  let tries = 0;
  // The first try sends it to the thread. Before the second, quick calls use up the hour's mails.
  vi.spyOn(slowRules, 'inTurn').mockImplementation((request, decide) =>
    inTurn(request, async () => {
      if (++tries === 2) for (let n = 0; n < 20; n++) await mail('quick');
      return decide();
    }),
  );
  expect(codesOf(await mail('slow'))).toEqual(['mail_rate']);
});

test('in observe mode, a rule that fails is recorded like any refusal', async () => {
  const sidecar = await sidecarWithRules(bundleOf({ config: { mode: 'observe' }, rules: FROZEN.content.rules }));
  expect(await sidecar.check('clash', {})).toMatchObject({ allow: true, reasons: [{ code: 'policy_error' }] });
});

test('no JSON in an argument that the rules leave alone makes them fail', async () => {
  const sidecar = await sidecarWithRules();
  const odd = fc.constantFrom('cut \ud83d', '\\ud83d', '\\\ud83d', '\0', { '\udc00': 1 }, 1e308, 5e-324);
  const holds = async (note) => {
    expect(codesOf(await sidecar.check('note', { note }))).not.toContain('policy_error');
  };
  const value = fc.oneof(odd, fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }));
  await fc.assert(fc.asyncProperty(value, holds), { seed: 1, numRuns: 100 });
});
