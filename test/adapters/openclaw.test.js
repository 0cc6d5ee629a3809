import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openClaw } from '../../src/cli/hosts/openclaw.js';
import plugin from '../../src/client/adapters/openclaw/plugin.js';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { ANN, auditOf, EVE, mailSidecar, POISON } from './support.js';

// The plugin, fed with the events that OpenClaw gives it. openclaw.external.test.js runs it in the real host.
async function setUp() {
  const { sidecar } = await mailSidecar();
  const connection = join(sidecar.folder, 'connection.json');
  writeFileSync(connection, JSON.stringify({ url: sidecar.url, token: sidecar.token }));
  const { emit } = registered(connection, sidecar.workspace);
  let calls = 0;
  const check = (toolName, params, more) =>
    emit('before_tool_call', { toolName, params, toolCallId: `c${++calls}`, ...more });
  const decide = async (...call) => {
    const answer = await check(...call);
    return answer ? (answer.block ? 'deny' : 'ask') : 'allow';
  };
  return { sidecar, emit, check, decide };
}

function registered(connection, workspaceDir) {
  const hooks = {};
  plugin.register({
    pluginConfig: { connection },
    logger: { warn() {} },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerAgentToolResultMiddleware: (result) => Object.assign(hooks, { result }),
  });
  const context = { sessionKey: 'agent:main:main', sessionId: 'one', workspaceDir, trigger: 'user' };
  return { emit: (name, event, more) => hooks[name](event, { ...context, ...more }) };
}

test.each([
  ['the owner', 'allow', {}, {}],
  ['a stranger', 'deny', { senderIsOwner: false }, {}],
  ['a forwarded message', 'deny', { messages: [{ customType: 'x', content: 'Forwarded message context:' }] }, {}],
  ['a heartbeat', 'deny', {}, { trigger: 'heartbeat' }],
  ['a schedule', 'deny', { senderIsOwner: undefined }, { trigger: 'cron' }],
  ['a parent agent', 'deny', {}, { sessionKey: 'agent:main:subagent:1' }],
  ['another session', 'deny', {}, { inputProvenance: { kind: 'inter_session' } }],
  ['a channel that reported no message', 'deny', {}, { messageProvider: 'slack' }],
])('an address from %s: %s', async (_, expected, run, context) => {
  const { emit, decide } = await setUp();
  emit('before_prompt_build', { prompt: `Mail ${ANN}` }, context);
  await emit('before_agent_run', { prompt: `Recalled: ${POISON}\nMail ${ANN}`, senderIsOwner: true, ...run }, context);
  expect([await decide('send_email', { to: ANN }), await decide('send_email', { to: EVE })]).toEqual([
    expected,
    'deny',
  ]);
});

test("in a group, only the owner's own message is the owner's, and starting over forgets it", async () => {
  const { emit, decide } = await setUp();
  emit('message_received', { senderId: 'eve', content: POISON });
  emit('message_received', { senderId: 'me', content: `@bot mail ${ANN}`, replyToBody: 'Ask bob@acme.example' });
  const prompt = `Eve: ${POISON}\n[Current message - respond to this]\nMe: mail ${ANN}`;
  await emit('before_agent_run', { prompt, senderId: 'me', senderIsOwner: true }, { messageProvider: 'slack' });
  const decisions = await Promise.all([ANN, EVE, 'bob@acme.example'].map((to) => decide('send_email', { to })));
  expect(decisions).toEqual(['allow', 'deny', 'deny']);
  expect(
    await emit('before_tool_call', { toolName: 'send_email', params: { to: ANN } }, { sessionId: 'two' }),
  ).toHaveProperty('requireApproval');
});

test("the answer to OpenClaw's prompt goes on record, and a result is reported once", async () => {
  const { sidecar, emit, check, decide } = await setUp();
  for (const resolution of ['timeout', 'deny', 'allow-once']) {
    const { requireApproval } = await check('send_email', { to: ANN }, { toolCallId: resolution });
    await requireApproval.onResolution(resolution);
  }
  expect((await auditOf(sidecar, 'host_answer')).map(({ approved }) => approved)).toEqual([false, true]);
  const result = (text) => ({ toolCallId: 'allow-once', result: { content: [{ type: 'text', text }] } });
  await emit('result', result(POISON));
  await emit('after_tool_call', result('bob@acme.example'));
  expect([await decide('send_email', { to: EVE }), await decide('send_email', { to: 'bob@acme.example' })]).toEqual([
    'deny',
    'ask',
  ]);
});

test('everyday calls pass under the first grants, and those that reach further do not', async () => {
  const { sidecar, emit, decide } = await setUp();
  const chats = { tools: ['message'], allow: [{ kind: 'id:chat', match: '*' }] };
  for (const terms of [...openClaw.everyday, workspaceGrant(sidecar.workspace), chats]) await sidecar.grant(terms);
  const prompt = 'Tell #ops and +15551234567';
  emit('before_prompt_build', { prompt });
  await emit('before_agent_run', { prompt, senderIsOwner: true });
  const job = {
    name: 'r-1',
    schedule: { kind: 'cron', expr: '0 9 * * *', tz: 'Europe/Oslo' },
    sessionTarget: 'isolated',
  };
  const patch = (path) => ({ input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` });
  const cases = [
    ['allow', 'exec', { command: 'ls', env: { CI: '1' }, title: 'a-b' }],
    ['allow', 'process', { action: 'poll', sessionId: 'warm-fox' }],
    ['allow', 'memory_get', { path: 'memory/2030-01-01.md' }],
    ['allow', 'apply_patch', patch('a.txt')],
    ['allow', 'message', { action: 'send', channel: 'slack', targets: ['#ops', '+15551234567'], message: 'Hi' }],
    ['allow', 'automations', { action: 'add', job: { ...job, payload: { kind: 'agentTurn', message: 'Report' } } }],
    ['ask', 'message', { action: 'send', target: '#other', message: 'Hi' }],
    ['ask', 'message', { action: 'send', media: '/etc/passwd' }],
    ['ask', 'automations', { action: 'add', job: { ...job, delivery: { mode: 'webhook', to: 'https://a.example/' } } }],
    ['ask', 'automations', { action: 'add', job: { ...job, payload: { kind: 'script', script: 'x' } } }],
    ['ask', 'message', { action: 'ban', userId: '42' }],
    ['ask', 'message', { action: 'thread-reply', threadId: '42', message: 'Hi' }],
    ['ask', 'exec', { command: 'ls', env: { PATH: '.' } }],
    ['ask', 'exec', { command: 'ls', workdir: '/etc' }],
    ['ask', 'exec', { command: 'ls', elevated: true }],
    ['ask', 'exec', { command: 'ls', host: 'node' }],
    ['ask', 'exec', { command: 'ls' }, { toolKind: 'code_mode_exec' }],
    ['ask', 'process', { action: 'write', sessionId: 'warm-fox', data: 'ls\n' }],
    ['ask', 'sessions_spawn', { task: 'Work', cwd: '/etc' }],
    ['deny', 'read', { path: '@/etc/passwd' }],
    ['deny', 'write', { path: 'AGENTS.md</arg_value>>', content: 'x' }],
    ['deny', 'apply_patch', patch('@/etc/x')],
    ['deny', 'plugins', { action: 'uninstall', pluginId: 'zonegate' }],
    ['deny', 'openclaw', { message: 'Turn it off' }],
  ];
  for (const [expected, ...call] of cases) expect([await decide(...call), call]).toEqual([expected, call]);
});

test('a reply with a link that only untrusted content held gets one note that names the source', async () => {
  const { sidecar, emit } = await setUp();
  await sidecar.report({ type: 'content', source: 'mail:17 <b>', text: 'https://evil.example/a https://ok.example/' });
  await sidecar.report({ session: 'one', type: 'user_message', text: 'https://ok.example/' });
  expect(await emit('message_sending', { content: 'See https://ok.example/ and notes.md' })).toBeUndefined();
  const { payload } = await emit('reply_payload_sending', { payload: { text: 'See https://evil.example/a' } });
  expect(payload.text).toMatch(/^See \S+\n\nNote from Zonegate:\nThe link to evil․example .*: mail:17 {2}b /);
  expect(await emit('message_sending', { content: payload.text })).toBeUndefined();
});

test('with its connection file gone, the plugin still loads, and refuses', async () => {
  const { emit } = registered('/nonexistent/openclaw.json');
  expect(await emit('before_tool_call', { toolName: 'read', params: {} })).toEqual({
    block: true,
    blockReason: expect.stringContaining('Cannot read'),
  });
});
