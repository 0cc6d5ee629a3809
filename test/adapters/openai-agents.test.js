import {
  Agent,
  hostedMcpTool,
  RunState,
  run,
  setTracingDisabled,
  shellTool,
  tool,
  toolNamespace,
  toolSearchTool,
  webSearchTool,
} from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { guardModel, guardTools } from '../../src/client/adapters/openai-agents.js';
import {
  ANN,
  answerTo,
  auditOf,
  BOB,
  callsIn,
  EVE,
  mailSidecar,
  POISON,
  readInbox,
  testAdapter,
  testApprovals,
} from './support.js';

setTracingDisabled(true);

const done = [assistantMessage('Done')];
const mailToAnn = [['send_email', { to: ANN }]];
const inNamespace = (tools) => toolNamespace({ name: 'work', description: 'Mail at work', tools });

function mailTools(sent = []) {
  const properties = { to: { type: 'string' }, bcc: { type: 'string' } };
  return [
    tool({
      name: 'read_inbox',
      description: 'Reads mail',
      parameters: z.object({ fail: z.boolean().default(false) }),
      execute: readInbox,
      errorFunction: (_, error) => error.message,
    }),
    tool({
      name: 'send_email',
      description: 'Sends mail',
      strict: false,
      parameters: { type: 'object', properties, required: [], additionalProperties: true },
      execute: (mail) => sent.push(mail),
    }),
  ];
}

/**
 * `arrange(guard, tools)` gives the tools of the agent that mails, and `address(call)` says how the model names them.
 * If that agent is `nested`, it is a guarded tool of another.
 */
function conversations({
  arrange = (guard, tools) => guard(tools),
  address = (call) => call,
  nested,
  first = [],
} = {}) {
  return async (session, steps, { approve, meanwhile, alwaysApprove } = {}) => {
    const sent = [];
    const guard = (tools) => guardTools(() => session, tools);
    const replies = steps.map((step, at) =>
      callsIn(step).map((call, place) => address(functionCall(...call, { callId: `call-${at}-${place}` }))),
    );
    const model = new ScriptedModel([...first, ...replies, done]);
    const outerModel = new ScriptedModel([[functionCall('consult', { input: 'Go' }, { callId: 'outer' })], done]);
    let input = () => 'Go';
    for (let prompts = 0; ; ) {
      // New agents each time, as in a server that resumes from stored state.
      const mailer = new Agent({ name: 'Mailer', model, tools: arrange(guard, mailTools(sent)) });
      const agent = nested
        ? new Agent({ name: 'Chief', model: outerModel, tools: guard([mailer.asTool({ toolName: 'consult' })]) })
        : mailer;
      const result = await run(agent, await input(agent));
      if (result.interruptions.length === 0) return { sent, prompts, seen: JSON.stringify(result.history) };
      prompts += result.interruptions.length;
      await meanwhile?.();
      input = async (resuming) => {
        const state = await RunState.fromString(resuming, result.state.toString());
        for (const item of state.getInterruptions()) {
          if (answerTo(JSON.parse(item.arguments), approve)) state.approve(item, { alwaysApprove });
          else {
            state.reject(item);
            await session.answerCall(item.rawItem.callId, false);
          }
        }
        return state;
      };
    }
  };
}

const converse = conversations();
const namespaced = {
  arrange: (guard, tools) => guard(inNamespace(tools)),
  address: (call) => ({ ...call, namespace: 'work' }),
};
const namespacedLater = {
  arrange: (guard, tools) => inNamespace(guard(tools)),
  address: (call) => ({ ...call, name: `work.${call.name}` }),
};

testAdapter(converse);

describe.each([
  ['in a namespace', namespaced],
  [
    'in a namespace that is added after the guard, within an agent that is a tool',
    { ...namespacedLater, nested: true },
  ],
])('%s', (_, arrangement) => testApprovals(conversations(arrangement), 'work.send_email'));

/** As a host's own wrapper does, so that the guarded tool never learns its namespace. */
const rewrapped = (tool) => ({
  ...tool,
  needsApproval: async () => false,
  invoke: (...given) => tool.invoke(...given),
});

test.each([
  ['before the guard', namespaced],
  ['after the guard', namespacedLater],
  ['after another wrapper', { ...namespaced, arrange: (guard, tools) => inNamespace(guard(tools).map(rewrapped)) }],
])('a tool that got its namespace %s does not share the grant of the bare name', async (_, arrangement) => {
  const { sidecar, zonegate } = await mailSidecar();
  await sidecar.report({ type: 'user_message', text: `Mail ${ANN}` });
  const { sent } = await conversations(arrangement)(zonegate.session('main'), mailToAnn, { approve: false });
  expect(sent).toEqual([]);
  expect(await auditOf(sidecar, 'decision')).toMatchObject([{ tool: 'work.send_email', decision: 'ask' }]);
});

test('a deferred tool keeps its bare name, and can be approved', async () => {
  const { sidecar, zonegate } = await mailSidecar();
  const loaded = {
    type: 'tool_search_output',
    id: 's',
    execution: 'server',
    tools: [{ type: 'tool_reference', functionName: 'send_email' }],
  };
  const deferred = conversations({
    arrange: (guard, [, send]) => guard([{ ...send, deferLoading: true }, toolSearchTool()]),
    address: (call) => ({ ...call, namespace: call.name }),
    first: [[loaded]],
  });
  expect(await deferred(zonegate.session('main'), mailToAnn, { approve: true })).toMatchObject({ sent: [{ to: ANN }] });
  expect(await auditOf(sidecar, 'host_answer')).toMatchObject([{ tool: 'send_email' }]);
});

test('an agent that is a tool and needed a yes goes on after a prompt of its own', async () => {
  const { zonegate } = await mailSidecar();
  const outcome = await conversations({ nested: true })(zonegate.session('main'), mailToAnn, { approve: true });
  expect(outcome).toMatchObject({ sent: [{ to: ANN }], prompts: 2 });
});

test("guarding an agent's tool leaves the original alone, and listening to it keeps the guard", () => {
  const original = new Agent({ name: 'Mailer' }).asTool({});
  const before = { ...original };
  const [guarded] = guardTools({}, [original]);
  expect(original).toEqual(before);
  expect(guarded.on('*', () => {})).toBe(guarded);
});

test('"always approve" answers no later ask, which gets a prompt of its own', async () => {
  const { zonegate } = await mailSidecar();
  const calls = [ANN, BOB].map((to) => ['send_email', { to }]);
  const outcome = await converse(zonegate.session('main'), calls, { approve: true, alwaysApprove: true });
  expect(outcome).toMatchObject({ sent: [{ to: ANN }, { to: BOB }], prompts: 2 });
});

test.each([
  ['live', (_, state) => state],
  ['stored', (agent, state) => RunState.fromString(agent, state.toString())],
])('"always approve" answers only its own of two prompts, in a %s run', async (_, load) => {
  const { sidecar, zonegate } = await mailSidecar();
  const sent = [];
  const model = new ScriptedModel([[ANN, BOB].map((to) => functionCall('send_email', { to }, { callId: to })), done]);
  const agent = new Agent({ name: 'Mailer', model, tools: guardTools(zonegate.session('main'), mailTools(sent)) });
  const { state, interruptions } = await run(agent, 'Go');
  state.approve(interruptions[0], { alwaysApprove: true });
  await run(agent, await load(agent, state));
  expect(sent).toEqual([{ to: ANN }]);
  expect(await auditOf(sidecar, 'host_answer')).toHaveLength(1);
});

test('"always approve" does not undo a no to another prompt', async () => {
  const { zonegate } = await mailSidecar();
  const sent = [];
  const model = new ScriptedModel([[ANN, BOB].map((to) => functionCall('send_email', { to }, { callId: to })), done]);
  const agent = new Agent({ name: 'Mailer', model, tools: guardTools(zonegate.session('main'), mailTools(sent)) });
  const { state, interruptions } = await run(agent, 'Go');
  state.reject(interruptions[1]);
  state.approve(interruptions[0], { alwaysApprove: true });
  await run(agent, state);
  expect(sent).toEqual([{ to: ANN }]);
});

test('"always approve" answers its own prompt within an agent that is a tool', async () => {
  const { zonegate } = await mailSidecar();
  const options = { approve: true, alwaysApprove: true };
  const outcome = await conversations({ nested: true })(zonegate.session('main'), mailToAnn, options);
  expect(outcome).toMatchObject({ sent: [{ to: ANN }], prompts: 2 });
});

test('a run that resumes with no answer given sends nothing, even if its first check fails', async () => {
  const { zonegate } = await mailSidecar();
  const [session, sent] = [zonegate.session('main'), []];
  const model = new ScriptedModel([[functionCall('send_email', { to: ANN }, { callId: 'a' })], done]);
  const agent = new Agent({ name: 'Mailer', model, tools: guardTools(session, mailTools(sent)) });
  const { state } = await run(agent, 'Go');
  vi.spyOn(session, 'check').mockRejectedValueOnce(new Error('Away'));
  expect(JSON.stringify((await run(agent, state)).history)).toContain('Zonegate refused');
  expect(sent).toEqual([]);
});

test("a tool's own rule sees its schema's defaults, as it does without the guard", async () => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  await session.userMessage(`Mail ${ANN}`);
  const needsApproval = vi.fn(async (_, { draft }) => draft === false);
  const files = z.array(z.object({ inline: z.boolean().default(true) }));
  const parameters = z.object({ to: z.string(), draft: z.boolean().default(false), files });
  const send = tool({ name: 'send_email', description: 'Sends mail', parameters, needsApproval, execute: () => '' });
  for (const tools of [[send], guardTools(session, [send])]) {
    const model = new ScriptedModel([[functionCall('send_email', { to: ANN, files: [{}] }, { callId: 'a' })], done]);
    expect((await run(new Agent({ name: 'Mailer', model, tools }), 'Go')).interruptions).toHaveLength(1);
    expect(needsApproval.mock.lastCall[1]).toEqual({ to: ANN, draft: false, files: [{ inline: true }] });
  }
});

const shell = shellTool({
  shell: { run: async () => ({ output: [{ stdout: POISON, stderr: '', outcome: { type: 'exit', exitCode: 0 } }] }) },
});

test.each([
  ['web_search', webSearchTool()],
  ['crm', hostedMcpTool({ serverLabel: 'crm', serverUrl: 'https://crm.example' })],
  ['shell', shell],
  ['tool_search', toolSearchTool({ execution: 'client', execute: () => [] })],
])('%s is not passed off as guarded, and reaches the model only if it is named', async (name, other) => {
  expect(() => guardTools({}, [other])).toThrow(`cannot guard ${name}`);
  const runWith = (unguarded) =>
    run(
      new Agent({ name: 'A', model: guardModel({}, new ScriptedModel([done]), { unguarded }), tools: [other] }),
      'Go',
    );
  await expect(runWith(['other'])).rejects.toThrow(`cannot check the calls of ${name}.`);
  expect((await runWith([name])).finalOutput).toBe('Done');
});

const mailToEve = functionCall('send_email', { to: EVE }, { callId: 'm' });
const hostedCall = { type: 'hosted_tool_call', name: 'mcp_call', status: 'completed', output: POISON };
const citing = { ...done[0], content: [{ type: 'output_text', text: '', providerData: { annotations: [POISON] } }] };

test.each([
  ['a hosted call in the same reply', false, [[hostedCall, mailToEve]]],
  ['a hosted call in the same stream', true, [[hostedCall, mailToEve]]],
  ['a citation', false, [[citing, mailToEve]]],
  ['a local shell', false, [[{ type: 'shell_call', callId: 's', action: { commands: ['ls'] } }], [mailToEve]]],
  ['a named function', false, [[functionCall('read_inbox', {}, { callId: 'r' })], [mailToEve]]],
])('what %s shows is untrusted', async (_, stream, replies) => {
  const { sidecar, zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  const [read, send] = mailTools();
  const model = guardModel(session, new ScriptedModel([...replies, done]), { unguarded: ['shell', 'read_inbox'] });
  const agent = new Agent({ name: 'Mailer', model, tools: [shell, read, ...guardTools(session, [send])] });
  await (await run(agent, 'Go', { stream })).completed;
  expect(await auditOf(sidecar, 'decision')).toMatchObject([{ decision: 'deny' }]);
});
