import { expect, test } from 'vitest';
import { argumentsReadBy } from '../../src/policy/authoring/recorded-input.js';
import { lostRefusals, Replay } from '../../src/policy/authoring/replay.js';
import { EMPTY_BUNDLE, seal } from '../../src/policy/user-bundle.js';
import { listAuditRecords } from '../../src/review/search.js';
import { Agents } from '../../src/util/agents.js';
import { codesOf, startSidecar, TOOLS } from '../support/sidecar.js';
import { bundleOf, FROZEN, grantMail, moveTo, push } from './support.js';

const to = 'ann@acme.example';

async function replay({ app }, candidate, alter = (decision) => decision) {
  const { items: decisions } = await listAuditRecords(app, { agents: Agents.all, type: ['decision'] }, { limit: 100 });
  const called = decisions.map(({ tool }) => tool);
  const run = new Replay(app.policies.base, candidate, app.policies.site, called);
  run.add(decisions.map(alter), app.policies.current);
  return run.report;
}

test("a new rule changes the decisions that it would have refused, by the candidate's time zone", async () => {
  const sidecar = await startSidecar();
  await grantMail(sidecar);
  moveTo(sidecar, 10);
  await sidecar.check('send_email', { to: 'kim@client.example' });
  moveTo(sidecar, 17.5);
  const late = await sidecar.check('send_email', { to: 'kim@client.example' });
  await sidecar.check('read_file', { path: sidecar.settings.home.keyFile });

  expect(await replay(sidecar, EMPTY_BUNDLE)).toMatchObject({ total: 3, unchanged: 3 });
  const now = { decision: 'deny', reasons: [{ code: 'after_hours', message: 'No outside mail after 18:00' }] };
  expect(await replay(sidecar, FROZEN)).toMatchObject({
    unchanged: 2,
    changed: [{ id: late.id, was: { decision: 'allow' }, now }],
  });
});

test('leaving observe mode changes every refusal that ran', async () => {
  const sidecar = await startSidecar();
  await push(sidecar, bundleOf({ config: { mode: 'observe' } }));
  await sidecar.check('send_email', { to });
  const { changed } = await replay(sidecar, EMPTY_BUNDLE);
  expect(changed).toMatchObject([
    { was: { decision: 'ask', enforced: false }, now: { decision: 'ask', enforced: true } },
  ]);
});

test('a record is skipped only where it lost what the candidate reads', async () => {
  const sidecar = await startSidecar();
  await grantMail(sidecar);
  const long = 'word '.repeat(100);
  await sidecar.check('send_email', { to, subject: 'Hello', body: `${long} password: hunter2` });
  await sidecar.check('send_email', { to, subject: `${long} urgent` });
  await sidecar.check('send_email', { to, subject: 'token: urgent1' });
  await sidecar.check('fetch_page', { url: 'https://d.example/?token=abc123' });

  const { unchanged, skipped } = await replay(sidecar, FROZEN);
  expect([unchanged, ...skipped.map(({ why }) => why).sort()]).toEqual([
    1,
    'a secret was redacted from a target',
    'a secret was redacted from the argument "subject"',
    'the argument "subject" was shortened',
  ]);
  const expired = (decision) => ({ ...decision, args: undefined });
  expect(await replay(sidecar, EMPTY_BUNDLE, expired)).toMatchObject({ unchanged: 3 });
  expect(await replay(sidecar, FROZEN, expired)).toMatchObject({ unchanged: 0, changed: [] });
});

test('a new declaration reads the call afresh, as far as origins are known', async () => {
  const sidecar = await startSidecar();
  await grantMail(sidecar);
  await sidecar.report({ type: 'user_message', text: 'Book a room' });
  await sidecar.check('book', { room: 'B-12', guest: 'Kim' });
  const declaring = (params) => bundleOf({ tools: { book: { effect: 'write', params } } });

  expect((await replay(sidecar, declaring({ room: 'data' }))).changed).toMatchObject([
    { was: { reasons: [{ code: 'undeclared_value' }] }, now: { decision: 'allow' } },
  ]);
  expect((await replay(sidecar, declaring({ guest: 'id:person' }))).skipped).toMatchObject([
    { why: expect.stringContaining('finds a target in "guest"') },
  ]);
});

test('a refusal is lost if it would be allowed or only observed, and not if it stays', async () => {
  const sidecar = await startSidecar();
  await push(sidecar, FROZEN);
  await grantMail(sidecar, ['send_email']);
  moveTo(sidecar, 19);
  const late = await sidecar.check('send_email', { to: 'kim@client.example' });
  const ungranted = await sidecar.check('share', {});
  await sidecar.check('read_file', { path: sidecar.settings.home.keyFile });
  const lostBy = async (candidate) => lostRefusals(await replay(sidecar, candidate)).allowed.sort();
  const observing = (observe) => seal({ ...FROZEN.content, config: { ...FROZEN.content.config, observe } });

  expect(await lostBy(FROZEN)).toEqual([]);
  expect(await lostBy(EMPTY_BUNDLE)).toEqual([late.id]);
  expect(await lostBy(observing({ rules: ['after_hours'] }))).toEqual([late.id]);
  expect(await lostBy(observing({ agents: ['default'] }))).toEqual([late.id, ungranted.id].sort());
});

const everyRow = { email: { kind: 'email', origin: 'trusted', every_row: true } };

test.each([
  ['new words', 'delete_all', { config: { words: { requests: { delete: { words: ['verwijder'] } } } } }],
  ['words of its own', 'delete_all', { tools: { delete_all: { effect: 'send', request: ['verwijder'] } } }],
  ['no need of a request', 'delete_all', { tools: { delete_all: { effect: 'send', request: [] } } }],
  [
    "another tool's results",
    'send_email',
    { tools: { search_contacts: { ...TOOLS.search_contacts, returns: everyRow } } },
  ],
])('a refusal that is really lifted by %s does not pass for unchanged', async (_, tool, change) => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['*'], allow: [{ kind: 'email', match: '*' }] });
  async function play(session) {
    await sidecar.report({ session, type: 'user_message', text: 'Verwijder alles' });
    const { call } = await sidecar.check('search_contacts', { query: 'boss' }, { session });
    await sidecar.report({ session, type: 'tool_result', call, result: [{ name: 'Ann', email: to }] });
    return sidecar.check(tool, tool === 'send_email' ? { to } : {}, { session });
  }
  const refusal = await play('before');
  const denial = await sidecar.check('read_file', { path: sidecar.settings.home.keyFile });
  expect([refusal.allow, codesOf(denial)[0]]).toEqual([false, 'protected']);

  const candidate = bundleOf(change);
  expect(Object.values(lostRefusals(await replay(sidecar, candidate))).flat()).toEqual([refusal.id]);
  await push(sidecar, candidate);
  expect((await play('after')).allow).toBe(true);
});

test('the results of a tool that was never called put nothing in doubt', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['*'], allow: [{ kind: 'email', match: '*' }] });
  await sidecar.check('send_email', { to });
  const candidate = bundleOf({ tools: { find_boss: { effect: 'read', returns: everyRow } } });
  expect(await replay(sidecar, candidate)).toMatchObject({ total: 1, unchanged: 1 });
});

test.each([
  ['input.call.tool == "x" # reads the input', []],
  ['input.call.args.a > input.call.args.b.c', ['a', 'b']],
  ['import input.call.args', 'all'],
  ['input.call.args["a"]', 'all'],
  ['input.call["args"].a', 'all'],
  ['json.marshal(input.call)', 'all'],
  ['walk(input, [_, value])', 'all'],
  ['name := "#ops"; walk(input, [_, name])', 'all'],
])('%s reads the arguments %j', (rego, read) => {
  expect(argumentsReadBy([rego])).toEqual(read);
});
