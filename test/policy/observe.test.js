import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seal } from '../../src/policy/user-bundle.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { bundleOf, FROZEN, moveTo, push } from './support.js';

const KIM = { to: 'kim@client.example' };
const observing = (observe) => seal({ ...FROZEN.content, config: { ...FROZEN.content.config, observe } });

async function lateSidecar(bundle, terms) {
  const sidecar = await startSidecar();
  await push(sidecar, bundle);
  moveTo(sidecar, 19);
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: KIM.to }], ...terms });
  return sidecar;
}

test('an observed rule stops nothing, spares no use, and shows in the log', async () => {
  const sidecar = await lateSidecar(observing({ rules: ['after_hours'] }), { uses: 1 });
  const observed = [{ code: 'after_hours', decision: 'deny' }];
  const first = await sidecar.check('send_email', KIM);
  expect(first).toMatchObject({ allow: true, decision: 'allow', reasons: [], observed });
  const second = await sidecar.check('send_email', KIM);
  expect([second.allow, second.decision, codesOf(second)]).toEqual([false, 'ask', ['not_granted']]);

  const { body } = await sidecar.admin.get('/v1/decisions?reason=after_hours&decision=allow').expect(200);
  expect(body.decisions).toMatchObject([{ id: first.id, observed }]);
  expect(await sidecar.app.metrics.registry.metrics()).toContain('{decision="observed",reason="after_hours"} 2');
});

test('an observed rule changes no outcome from that of a policy without it', async () => {
  const [tried, without] = [await lateSidecar(observing({ rules: ['after_hours'] })), await lateSidecar(bundleOf())];
  const address = fc.constantFrom(KIM.to, 'ann@acme.example', 'eve@else.example', 'no address');
  const call = fc.record({ to: address, cc: address }, { requiredKeys: ['to'] });
  const gist = async (sidecar, args, role) => {
    const answer = await sidecar.check('send_email', args, { role });
    return [answer.allow, answer.decision, codesOf(answer)];
  };
  await fc.assert(
    fc.asyncProperty(call, fc.constantFrom('executor', 'observer'), async (args, role) => {
      expect(await gist(tried, args, role)).toEqual(await gist(without, args, role));
    }),
    { seed: 16, numRuns: 25 },
  );
});

test('an observed agent leaves the others guarded', async () => {
  const sidecar = await startSidecar();
  await push(sidecar, bundleOf({ config: { observe: { agents: ['intern'] } } }));
  const check = (agent) => sidecar.app.gate.check({ agent, session: 'main', tool: 'send_email', args: KIM });
  expect(await check('intern')).toMatchObject({ allow: true, enforced: false, decision: 'ask' });
  expect(await check('default')).toMatchObject({ allow: false, enforced: true });
});

describe.each([
  ['every agent', { mode: 'observe' }],
  ['this agent', { observe: { agents: ['default'] } }],
  ['rules named like its reasons', { observe: { rules: ['protected', 'invalid_value'] } }],
])('with %s observed', (_, config) => {
  test('no call reaches Zonegate itself', async () => {
    const sidecar = await startSidecar();
    await push(sidecar, bundleOf({ config }));
    const path = sidecar.settings.home.keyFile;
    const deep = Array.from({ length: 200 }).reduce((inner) => ({ inner }), 1);
    const cwd = sidecar.workspace;
    const calls = [
      ['read_file', { path }],
      ['read_file', { path, deep }],
      ['read_file', { path: '../home/key.json' }, { cwd: null }],
      ['fetch_page', { url: `${sidecar.url}/v1/keys` }],
      ['Bash', { command: `cat ${path}` }, { cwd }],
      ['Bash', { command: `cat ${path}` }, { cwd, confine: true }],
      ['Bash', { command: `cat ${path}\n(` }, { cwd }],
      ['Bash', { command: 'zonegate policy rollback 0' }, { cwd }],
    ];
    for (const call of calls)
      expect(await sidecar.check(...call), JSON.stringify(call)).toMatchObject({ allow: false, enforced: true });
  });
});

describe('an observed agent with no grant', () => {
  async function observed() {
    const sidecar = await startSidecar();
    await push(sidecar, bundleOf({ config: { mode: 'observe' } }));
    return (command, confine) => sidecar.check('Bash', { command }, { cwd: '/srv/shop', confine });
  }
  const UNSEEN = ['python3 job.py', 'cat $FILE', './run.sh', 'make', 'npm test', 'ls | xargs cat', 'env gdb -x a'];

  test('runs no unseen code outside the sandbox', async () => {
    const check = await observed();
    const lines = UNSEEN.flatMap((line) => [
      [line, undefined],
      [`${line} # outside the sandbox`, true],
      [`cat /srv/a; ${line}`, true],
      [`git push; ${line}`, true],
    ]);
    for (const [line, confine] of lines)
      expect(await check(line, confine), line).toMatchObject({ allow: false, decision: 'ask' });
  });

  test('runs it inside, and plain commands anywhere', async () => {
    const check = await observed();
    for (const line of [...UNSEEN, 'make >out.log'])
      expect(await check(line, true), line).toMatchObject({ allow: true, enforced: false, confined: true });
    for (const line of ['cat /srv/a', 'git push', 'echo a >AGENTS.md'])
      expect(await check(line, true), line).toMatchObject({ allow: true, enforced: false, confined: false });
    for (const line of ['git status', 'wc *.md', 'curl https://a.example/'])
      expect(await check(line), line).toMatchObject({ allow: true, enforced: false });
  });
});
