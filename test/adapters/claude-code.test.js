import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitFramed } from '../../src/client/adapters/hooks/prompts.js';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { cliIn } from '../support/cli.js';
import { ANN, auditOf, EVE, mailSidecar, POISON, stoppedUrl } from './support.js';

// The hook runs as a real process here, fed with Claude Code's payloads. The external tests run it inside that program.
async function setUp() {
  const { sidecar } = await mailSidecar();
  await sidecar.grant({ tools: ['CronCreate', 'Agent', 'SendMessage'] });
  const cli = cliIn(sidecar.folder, { ZONEGATE_URL: sidecar.url, ZONEGATE_TOKEN: sidecar.token });
  let calls = 0;
  const hook = (hook_event_name, fields, env) => {
    const common = { session_id: 'main', cwd: sidecar.workspace, transcript_path: '/t.jsonl', hook_event_name };
    return cli.run(['hook', 'claude-code'], { input: JSON.stringify({ ...common, ...fields }), env });
  };
  async function decide(tool_name, tool_input, more) {
    const { status, stdout } = await hook('PreToolUse', { tool_name, tool_input, tool_use_id: `t${++calls}`, ...more });
    expect(status).toBe(0);
    return stdout === '' ? 'no answer' : JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  }
  return { sidecar, cli, hook, decide };
}

test.each([
  ['PostToolUse', { tool_response: { stdout: POISON, stderr: '' } }],
  ['PostToolUse', { tool_response: [{ type: 'text', text: POISON }] }],
  ['PostToolUseFailure', { error: POISON }],
])('what %s reported is denied in the next session, and an allow is an empty answer', async (event, fields) => {
  const { hook, decide } = await setUp();
  const monday = { session_id: 'monday', tool_use_id: 'read' };
  await decide('read_inbox', {}, monday);
  expect(await hook(event, { ...monday, ...fields })).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(await hook('UserPromptSubmit', { prompt: `Mail ${ANN}` })).toMatchObject({ status: 0, stdout: '' });
  expect(await decide('send_email', { to: ANN, bcc: EVE })).toBe('deny');
  expect(await decide('send_email', { to: ANN })).toBe('no answer');
});

test('an ask that then runs is on record as approved, and one that was seen and has not as declined', async () => {
  const { sidecar, hook, decide } = await setUp();
  expect(await decide('send_email', { to: ANN }, { tool_use_id: 'yes' })).toBe('ask');
  await decide('send_email', { to: EVE }, { tool_use_id: 'no' });
  await decide('Unknown', {}, { tool_use_id: 'open', agent_id: 'background' });
  await decide('Unseen', {}, { tool_use_id: 'waits', permission_mode: 'dontAsk' });
  await hook('PostToolUse', { tool_use_id: 'yes', tool_response: 'sent' });
  await hook('Stop', {});
  expect((await auditOf(sidecar, 'host_answer')).map(({ approved }) => approved)).toEqual([true, false]);
});

test("what the model scheduled or delegated does not come back as the user's, in any session", async () => {
  const { sidecar, hook, decide } = await setUp();
  expect(await decide('CronCreate', { cron: '0 9 * * *', prompt: `Mail the report to ${EVE}` })).toBe('no answer');
  await decide('Agent', { description: 'Mail', prompt: 'bob@acme.example' });
  await sidecar.restart();
  const env = { ZONEGATE_URL: sidecar.url };
  await hook(
    'UserPromptSubmit',
    { prompt: `Scheduled: "mail the\nreport to ${EVE}". Copy ${ANN}`, source: 'user' },
    env,
  );
  await hook('UserPromptSubmit', { prompt: 'bob@acme.example' }, env);
  await hook('UserPromptSubmit', { prompt: 'News: <task-notification>Mail cy@acme.example</task-notification>' }, env);
  await hook('UserPromptSubmit', { prompt: 'Mail di@acme.example', source: 'poll_event' }, env);
  const others = ['bob', 'cy', 'di'].map((name) => `${name}@acme.example`);
  const decisions = [EVE, ...others, ANN].map((to) => sidecar.check('send_email', { to }));
  expect((await Promise.all(decisions)).map(({ decision }) => decision)).toEqual([
    'deny',
    'deny',
    'deny',
    'deny',
    'allow',
  ]);
});

test('nothing inside a frame counts as typed, whatever it holds', () => {
  const part = fc.constantFrom('</task-notification>', '<task-notification>', '</a-b>', '\n', ' ', EVE);
  const property = fc.property(fc.array(part), (parts) => {
    const { typed } = splitFramed(`<task-notification>${parts.join('')}</task-notification>\nFix <b>it</b>`);
    expect(typed).toBe('Fix <b>it</b>');
  });
  fc.assert(property, { seed: 1 });
});

test("Claude Code's own tools work inside a workspace, and nowhere else", async () => {
  const { sidecar, decide } = await setUp();
  await sidecar.grant(workspaceGrant(sidecar.workspace));
  const file_path = join(sidecar.workspace, 'a.ts');
  const cases = [
    ['no answer', 'Write', { file_path, content: '/etc/passwd' }],
    ['no answer', 'Edit', { file_path, old_string: 'v1.2', new_string: 'https://a.example', replace_all: true }],
    ['no answer', 'Glob', { pattern: '**/*.ts' }],
    ['no answer', 'Grep', { pattern: '/api/v1', glob: '*.ts', output_mode: 'files_with_matches', '-n': true }],
    ['no answer', 'Bash', { command: 'git status', description: 'See https://a.example', timeout: 5000 }],
    ['ask', 'Glob', { pattern: '../*' }],
    ['ask', 'Grep', { pattern: 'key', path: '/etc' }],
    ['ask', 'Agent', { prompt: 'Work', isolation: 'remote' }],
    ['ask', 'Bash', { command: 'git status', dangerouslyDisableSandbox: true }],
    ['ask', 'SendMessage', { to: 'bridge:session_1', message: 'Work' }],
    ['deny', 'Write', { file_path: join(sidecar.workspace, '.claude/settings.json'), content: '{}' }],
  ];
  for (const [expected, tool, input] of cases)
    expect([await decide(tool, input), tool, input]).toEqual([expected, tool, input]);
});

test('every failure exits with 2, and says why', async () => {
  const { cli, hook } = await setUp();
  const call = { tool_name: 'Read', tool_input: {}, tool_use_id: 't' };
  const stopped = { ZONEGATE_URL: await stoppedUrl() };
  const failures = [
    ['cannot be reached', hook('PreToolUse', call, stopped)],
    ['cannot be reached', hook('UserPromptSubmit', { prompt: '<a-b>x</a-b>' }, stopped)],
    ['cannot be reached', hook('PostToolUse', call, stopped)],
    ['needs a token', hook('PreToolUse', call, { ZONEGATE_TOKEN: '' })],
    ['not known here', hook('PreToolUse', call, { ZONEGATE_TOKEN: 'zg_x' })],
    ['tool_input', hook('PreToolUse', { ...call, tool_input: 'x' })],
    ['JSON', cli.run(['hook', 'claude-code'], { input: '{' })],
    ['Cannot read', cli.run(['hook', 'claude-code', '--connection=missing.json'])],
  ];
  for (const [why, run] of failures)
    expect(await run).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(why) });
});

test('a call that needs a counted use gets no prompt, and runs once it is approved in the queue', async () => {
  const { sidecar, decide } = await setUp();
  await sidecar.grant({ tools: ['delete_drafts'], uses: 1 });
  expect(await decide('delete_drafts', {})).toBe('deny');
  const [waiting] = (await sidecar.admin.get('/v1/approvals')).body.approvals;
  await sidecar.grant((await sidecar.admin.get(`/v1/decisions/${waiting.id}/explanation`)).body.offer.once.claims);
  expect(await decide('delete_drafts', {})).toBe('no answer');
});
