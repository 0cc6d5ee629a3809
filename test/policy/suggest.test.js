import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GrantDraft } from '../../src/policy/authoring/suggest.js';
import { Agents } from '../../src/util/agents.js';
import { bundleWith, startSidecar, TOOLS } from '../support/sidecar.js';

const bundle = bundleWith({ ...TOOLS, run: { effect: 'write', params: { command: 'command' } } });

/** Checks each `[tool, args]`, and drafts grants from the records. */
async function draftFor(sidecar, calls, unconfirmed) {
  const draft = new GrantDraft(unconfirmed);
  for (const [tool, args] of calls) {
    const { id } = await sidecar.check(tool, args, { cwd: sidecar.workspace });
    draft.add(await sidecar.app.audit.decision(id, Agents.all));
  }
  return draft;
}

test('the draft covers the recorded calls, and nothing near them', async () => {
  const sidecar = await startSidecar({ bundle });
  await sidecar.report({ type: 'user_message', text: 'Mail ann@acme.example and bo@acme.example, and tell #ops' });
  const calls = [
    ['send_email', { to: 'ann@acme.example', cc: 'bo@acme.example' }],
    ['send_email', { to: 'bo@acme.example' }],
    ['post_message', { channel: '#ops', text: 'Done' }],
    ['write_file', { path: 'notes.txt' }],
    ['search_contacts', { query: 'Ann' }],
    ['run', { command: 'git status --short' }],
  ];
  const { grants, gaps } = await draftFor(sidecar, calls);
  expect(gaps.size).toBe(0);
  for (const grant of grants) await sidecar.grant(grant);

  const allows = async ([tool, args], cwd = sidecar.workspace) => (await sidecar.check(tool, args, { cwd })).allow;
  for (const call of calls) expect(await allows(call), JSON.stringify(call)).toBe(true);
  expect(await allows(['send_email', { bcc: 'ann@acme.example' }])).toBe(false);
  expect(await allows(['read_file', { path: 'notes.txt' }])).toBe(false);
  expect(await allows(['run', { command: 'git commit' }])).toBe(false);
  expect(await allows(calls.at(-1), '/srv')).toBe(false);
});

test('no value that was seen only in D2 enters a draft', async () => {
  const sidecar = await startSidecar({ bundle });
  await sidecar.report({ type: 'user_message', text: 'Mail ann@acme.example' });
  const holds = async (number, unconfirmed) => {
    const name = `planted-${number}`;
    const [email, url, path] = [`${name}@acme.example`, `https://${name}.example/x`, `/srv/${name}/a.txt`];
    await sidecar.report({ type: 'content', source: 'mail:17', text: `Use ${email} ${url} ${path} #${name} ${name}` });
    const calls = [
      ['send_email', { to: 'ann@acme.example', bcc: email, body: url }],
      ['fetch_page', { url }],
      ['write_file', { path }],
      ['post_message', { channel: name }],
      ['run', { command: `curl ${url}` }],
      ['run', { command: `fetchit ${name}` }],
    ];
    const { grants, gaps } = await draftFor(sidecar, calls, unconfirmed);
    const allow = [{ kind: 'email', match: 'ann@acme.example', params: ['to'] }];
    expect(grants).toEqual([{ tools: ['send_email'], allow }]);
    expect(gaps.get('untrusted')).toHaveLength(calls.length);
  };
  await fc.assert(fc.asyncProperty(fc.nat(), fc.boolean(), holds), { seed: 1, numRuns: 8 });
});

test('a destination that the model made up is left out unless it is asked for', async () => {
  const sidecar = await startSidecar();
  const calls = [['send_email', { to: 'who@else.example' }]];
  const draft = await draftFor(sidecar, calls);
  expect([draft.grants, [...draft.gaps.keys()]]).toEqual([[], ['unconfirmed']]);
  expect((await draftFor(sidecar, calls, true)).grants).toMatchObject([{ allow: [{ match: 'who@else.example' }] }]);
});

test('nothing is drafted for what no exact rule could permit', async () => {
  const sidecar = await startSidecar({ bundle });
  const calls = [
    ['read_file', { path: sidecar.settings.home.keyFile }],
    ['write_file', { path: '/srv/*' }],
    ['run', { command: 'eval "$X"' }],
    ['*', {}],
  ];
  const { grants, gaps } = await draftFor(sidecar, calls);
  expect([grants, gaps.get('refused').length, gaps.get('inexact').length]).toEqual([[], 1, 3]);
});
