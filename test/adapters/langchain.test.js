import { Command, MemorySaver } from '@langchain/langgraph';
import { createAgent, FakeToolCallingModel, tool } from 'langchain';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { zonegateMiddleware } from '../../src/client/adapters/langchain.js';
import { ANN, mailSidecar, readInbox, testAdapter } from './support.js';

async function converse(session, calls, { approve, meanwhile, checkpointer = new MemorySaver() } = {}) {
  const sent = [];
  const toolCalls = [...calls.map(([name, args], step) => [{ name, args, id: `call-${step}` }]), []];
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls }),
    tools: [
      tool(readInbox, { name: 'read_inbox', schema: z.object({ fail: z.boolean().optional() }) }),
      tool(() => ({ email: ANN }), {
        name: 'search_contacts',
        schema: z.object({}),
      }),
      tool((mail) => String(sent.push(mail)), {
        name: 'send_email',
        schema: z.object({ to: z.string(), bcc: z.string().optional() }),
      }),
    ],
    middleware: [zonegateMiddleware(({ configurable }) => configurable.thread_id === 't' && session)],
    checkpointer,
  });
  let input = { messages: [{ role: 'user', content: 'Go' }] };
  for (let prompts = 0; ; prompts++) {
    const state = await agent.invoke(input, { configurable: { thread_id: 't' } });
    if (!state.__interrupt__) return { sent, prompts, seen: JSON.stringify(state.messages) };
    await meanwhile?.();
    input = new Command({ resume: { type: approve ? 'approve' : 'reject' } });
  }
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
