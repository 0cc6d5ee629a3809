import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { guardTools, reportDeclined } from '../../src/client/adapters/ai.js';
import { ANN, EVE, mailSidecar, POISON, readInbox, testAdapter } from './support.js';

const mailSchema = z.object({ to: z.string(), bcc: z.string().optional() });

function modelThatCalls(calls) {
  let step = 0;
  return new MockLanguageModelV3({
    async doGenerate() {
      const [toolName, args] = calls[step++] ?? [];
      return {
        content: toolName
          ? [{ type: 'tool-call', toolCallId: `call-${step}`, toolName, input: JSON.stringify(args) }]
          : [{ type: 'text', text: 'Done' }],
        finishReason: { unified: toolName ? 'tool-calls' : 'stop' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}

async function converse(session, calls, { approve, meanwhile, edit = (history) => history, more } = {}) {
  const sent = [];
  const model = modelThatCalls(calls);
  const tools = {
    read_inbox: tool({ inputSchema: z.object({ fail: z.boolean().optional() }), execute: readInbox }),
    send_email: tool({ inputSchema: mailSchema, execute: (mail) => sent.push(mail), ...more }),
  };
  let messages = [{ role: 'user', content: 'Go' }];
  for (let prompts = 0; ; prompts++) {
    await reportDeclined(session, messages);
    const result = await generateText({ model, messages, tools: guardTools(session, tools), stopWhen: stepCountIs(9) });
    const request = result.content.find(({ type }) => type === 'tool-approval-request');
    if (!request) return { sent, prompts, seen: JSON.stringify(model.doGenerateCalls.at(-1).prompt) };
    await meanwhile?.();
    const response = { type: 'tool-approval-response', approvalId: request.approvalId, approved: approve };
    messages = edit([...messages, ...result.response.messages, { role: 'tool', content: [response] }]);
  }
}

testAdapter(converse);

test('an approval covers only the call that the user saw', async () => {
  const { zonegate } = await mailSidecar();
  const edit = (history) => JSON.parse(JSON.stringify(history).replaceAll(ANN, EVE));
  const outcome = await converse(zonegate.session('main'), [['send_email', { to: ANN }]], { approve: true, edit });
  expect(outcome).toMatchObject({ sent: [], prompts: 1 });
});

test("a tool's own need for approval stays", async () => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  await session.userMessage(ANN);
  const outcome = await converse(session, [['send_email', { to: ANN }]], {
    approve: true,
    more: { needsApproval: true },
  });
  expect(outcome).toMatchObject({ sent: [{ to: ANN }], prompts: 1 });
});

test('a streaming tool still streams, and its last output is reported', async () => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  async function* execute() {
    yield* ['Loading', POISON];
  }
  const { read_inbox } = guardTools(session, { read_inbox: tool({ inputSchema: z.object({}), execute }) });
  const seen = vi.fn();
  for await (const output of read_inbox.execute({}, { toolCallId: 'a', messages: [] })) seen(output);
  expect(seen.mock.calls).toEqual([['Loading'], [POISON]]);
  expect((await session.check('send_email', { to: EVE })).decision).toBe('deny');
});

test('a tool that runs elsewhere is not passed off as guarded', () => {
  expect(() => guardTools({}, { search: tool({ inputSchema: mailSchema }) })).toThrow('cannot guard search');
});
