import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { AIMessage, createAgent, FakeToolCallingModel, providerToolSearchMiddleware, tool } from 'langchain';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { zonegateMiddleware } from '../../src/client/adapters/langchain.js';
import { REPEAT_WINDOW } from '../../src/gate/running-calls.js';
import { ANN, answerTo, auditOf, BOB, callsIn, EVE, mailSidecar, POISON, readInbox, testAdapter } from './support.js';

const mailSchema = z.object({ to: z.string(), bcc: z.string().optional() });
const mailTool = (send) => tool(send, { name: 'send_email', schema: mailSchema });
const thread = { configurable: { thread_id: 't' } };

function modelThatTakes(steps) {
  const toolCalls = steps.map((step, at) =>
    callsIn(step).map(([name, args], place) => ({ name, args, id: `call-${at}-${place}` })),
  );
  return new FakeToolCallingModel({ toolCalls: [...toolCalls, []] });
}

async function converse(session, steps, { approve, meanwhile, checkpointer = new MemorySaver() } = {}) {
  const sent = [];
  const agent = createAgent({
    model: modelThatTakes(steps),
    tools: [
      tool(readInbox, { name: 'read_inbox', schema: z.object({ fail: z.boolean().optional() }) }),
      tool(() => ({ email: ANN }), { name: 'search_contacts', schema: z.object({}) }),
      mailTool((mail) => String(sent.push(mail))),
    ],
    middleware: [zonegateMiddleware(({ configurable }) => configurable.thread_id === 't' && session)],
    checkpointer,
  });
  let input = { messages: [{ role: 'user', content: 'Go' }] };
  for (let prompts = 0; ; ) {
    const { __interrupt__: open, messages } = await agent.invoke(input, thread);
    if (!open) return { sent, prompts, seen: JSON.stringify(messages) };
    prompts += open.length;
    await meanwhile?.();
    const replies = open.map(({ id, value }) => [id, { type: answerTo(value.args, approve) ? 'approve' : 'reject' }]);
    input = new Command({ resume: open.length === 1 ? replies[0][1] : Object.fromEntries(replies) });
  }
}

const agentThatInterrupts = (session) =>
  createAgent({
    model: modelThatTakes([['send_email', { to: ANN }]]),
    tools: [mailTool(() => interrupt('Which letterhead?'))],
    middleware: [zonegateMiddleware(session)],
    checkpointer: new MemorySaver(),
  });

/** A model that accepts any tools, and gives one reply. */
function providerModel(reply = {}) {
  const model = new FakeToolCallingModel();
  const replies = [new AIMessage({ content: '', ...reply })];
  model.bindTools = () => model;
  model.getName = () => 'ChatAnthropic';
  model.invoke = vi.fn(async () => replies.shift() ?? new AIMessage('Done'));
  return model;
}

testAdapter(converse);

test('without a checkpointer, an ask is refused with the way to approve it', async () => {
  const { zonegate } = await mailSidecar();
  const { sent, seen } = await converse(zonegate.session('main'), [['send_email', { to: ANN }]], {
    checkpointer: false,
  });
  expect(sent).toEqual([]);
  expect(seen).toContain('zonegate approve');
});

test('declared fields are found in a result that LangChain has turned into text', async () => {
  const { sidecar, zonegate } = await mailSidecar();
  await sidecar.grant({ tools: ['search_contacts'] });
  await sidecar.report({ type: 'user_message', text: 'Mail Ann' });
  const calls = [
    ['search_contacts', {}],
    ['send_email', { to: ANN }],
  ];
  expect(await converse(zonegate.session('main'), calls)).toMatchObject({ sent: [{ to: ANN }], prompts: 0 });
});

test.each([
  ["after the gate's prompt", 'Go', [{ type: 'approve' }, 'Blue'], 'Blue'],
  ['that looks like a no to the gate', `Mail ${ANN}`, [{ type: 'reject' }], '{"type":"reject"}'],
])("a tool's own interrupt gets its own answer %s", async (_, words, replies, result) => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  await session.userMessage(words);
  const agent = agentThatInterrupts(session);
  let state = await agent.invoke({ messages: ['Go'] }, thread);
  for (const resume of replies) state = await agent.invoke(new Command({ resume }), thread);
  expect(state.messages.find(({ type }) => type === 'tool').content).toBe(result);
});

test.each(['one agent', 'two agents that are tools'])(
  'a yes with no id answers neither of two prompts of %s',
  async (shape) => {
    const { zonegate } = await mailSidecar();
    const sent = [];
    const mailer = (people, checkpointer) =>
      createAgent({
        model: modelThatTakes([people.map((to) => ['send_email', { to }])]),
        tools: [mailTool((mail) => String(sent.push(mail)))],
        middleware: [zonegateMiddleware(zonegate.session('main'))],
        checkpointer,
      });
    const consult = async ({ to }) => (await mailer([to]).invoke({ messages: ['Go'] })).messages[2].content;
    const agent =
      shape === 'one agent'
        ? mailer([ANN, BOB], new MemorySaver())
        : createAgent({
            model: modelThatTakes([[ANN, BOB].map((to) => ['consult', { to }])]),
            tools: [tool(consult, { name: 'consult', schema: mailSchema })],
            checkpointer: new MemorySaver(),
          });
    expect((await agent.invoke({ messages: ['Go'] }, thread)).__interrupt__).toHaveLength(2);
    const { messages } = await agent.invoke(new Command({ resume: { type: 'approve' } }), thread);
    expect(sent).toEqual([]);
    expect(JSON.stringify(messages)).toContain('one yes was given to several prompts');
  },
);

test("the answer to a tool's own interrupt is no yes to an ask that has come up since", async () => {
  const { sidecar, zonegate } = await mailSidecar({ terms: { uses: 1 } });
  await sidecar.report({ type: 'user_message', text: `Mail ${ANN}` });
  const agent = agentThatInterrupts(zonegate.session('main'));
  await agent.invoke({ messages: ['Go'] }, thread);
  sidecar.time.offset += REPEAT_WINDOW;
  const { messages } = await agent.invoke(new Command({ resume: { type: 'approve' } }), thread);
  expect(JSON.stringify(messages)).toContain('Zonegate refused send_email');
  expect(await auditOf(sidecar, 'host_answer')).toEqual([]);
});

test.each([
  ['web_search', { type: 'web_search_20250305', name: 'web_search' }],
  ['code_interpreter', { type: 'code_interpreter', container: { type: 'auto' } }],
  ['crm', { type: 'mcp', server_label: 'crm' }],
  ['crm', { type: 'mcp_toolset', mcp_server_name: 'crm' }],
  ['googleSearch', { functionDeclarations: [], googleSearch: {} }],
])('the hosted tool %s reaches the model only if it is named', async (name, hosted) => {
  const model = providerModel();
  const invoke = (unguarded) =>
    createAgent({ model, tools: [hosted], middleware: [zonegateMiddleware({}, { unguarded })] }).invoke({
      messages: ['Go'],
    });
  await expect(invoke(['other'])).rejects.toThrow(`cannot check the calls of ${name}.`);
  expect(model.invoke).not.toHaveBeenCalled();
  await invoke([name]);
  expect(model.invoke).toHaveBeenCalledOnce();
});

test('bare definitions of functions and a search among the tools are not taken for hosted tools', async () => {
  const model = providerModel();
  const definitions = [
    { type: 'function', function: { name: 'a' } },
    { name: 'b', input_schema: {} },
    { toolSpec: {} },
  ];
  const middleware = [providerToolSearchMiddleware({ searchableTools: ['send_email'] }), zonegateMiddleware({})];
  await createAgent({ model, tools: [mailTool(() => ''), ...definitions], middleware }).invoke({ messages: ['Go'] });
  expect(model.invoke).toHaveBeenCalledOnce();
});

test.each([
  ['a result block', 'deny', { content: [{ type: 'web_search_tool_result', content: [{ title: POISON }] }] }],
  ['a citation', 'deny', { content: [{ type: 'text', text: 'Found', citations: [{ cited_text: POISON }] }] }],
  ['tool outputs', 'deny', { additional_kwargs: { tool_outputs: [{ type: 'mcp_call', output: POISON }] } }],
  ['grounding', 'deny', { response_metadata: { groundingMetadata: { groundingChunks: [{ text: POISON }] } } }],
  ["the model's own words", 'ask', { content: ['text', 'thinking', 'tool_use'].map((type) => ({ type, text: EVE })) }],
])('an address in %s makes the call beside it a %s', async (_, decision, reply) => {
  const { sidecar, zonegate } = await mailSidecar();
  const model = providerModel({ ...reply, tool_calls: [{ name: 'send_email', args: { to: EVE }, id: 'a' }] });
  const middleware = [zonegateMiddleware(zonegate.session('main'))];
  await createAgent({ model, tools: [mailTool(() => '')], middleware }).invoke({ messages: ['Go'] });
  expect(await auditOf(sidecar, 'decision')).toMatchObject([{ decision }]);
});
