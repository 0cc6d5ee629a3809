import * as ai6 from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import * as ai7 from 'ai7';
import { MockLanguageModelV4 } from 'ai7/test';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { guardApproval, guardTools, reportDeclined, zonegateMiddleware } from '../../src/client/adapters/ai.js';
import {
  ANN,
  answerTo,
  auditOf,
  callsIn,
  EVE,
  mailSidecar,
  POISON,
  readInbox,
  testAdapter,
  testApprovals,
} from './support.js';

const VERSIONS = { 6: { ...ai6, Mock: MockLanguageModelV3 }, 7: { ...ai7, Mock: MockLanguageModelV4 } };
const mailSchema = z.object({ to: z.string(), bcc: z.string().optional() });
const mailToAnn = [['send_email', { to: ANN }]];
const webSearch = { type: 'provider', id: 'acme.web_search', args: {}, inputSchema: z.object({}) };

const callOf = (toolCallId, toolName, args) => ({
  type: 'tool-call',
  toolCallId,
  toolName,
  input: JSON.stringify(args),
});

/** A model that gives each of `replies` in turn, whole or as a stream. */
function scriptedModel({ Mock }, replies) {
  let step = 0;
  function next() {
    const content = replies[step++] ?? [];
    const finishReason = { unified: content.length > 0 ? 'tool-calls' : 'stop' };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  return new Mock({
    doGenerate: async () => next(),
    async doStream() {
      const { content, ...end } = next();
      return { stream: ReadableStream.from([...content, { type: 'finish', ...end }]) };
    },
  });
}

function conversationsOn(sdk, defaults) {
  return async (session, steps, options) => {
    const { approve, meanwhile, edit = (history) => history, more, toolApproval } = { ...defaults, ...options };
    const sent = [];
    const replies = steps.map((step, at) => callsIn(step).map((call, place) => callOf(`call-${at}-${place}`, ...call)));
    const model = scriptedModel(sdk, replies);
    let messages = [{ role: 'user', content: 'Go' }];
    for (let prompts = 0; ; ) {
      await reportDeclined(session, messages);
      const tools = guardTools(session, {
        read_inbox: sdk.tool({ inputSchema: z.object({ fail: z.boolean().optional() }), execute: readInbox }),
        send_email: sdk.tool({ inputSchema: mailSchema, execute: (mail) => sent.push(mail), ...more }),
      });
      const settings = { tools, toolApproval: toolApproval && guardApproval(tools, toolApproval) };
      const result = await sdk.generateText({ model, messages, ...settings, stopWhen: sdk.stepCountIs(9) });
      const requests = result.content.filter((part) => part.type === 'tool-approval-request' && !part.isAutomatic);
      if (requests.length === 0) return { sent, prompts, seen: JSON.stringify(model.doGenerateCalls.at(-1).prompt) };
      prompts += requests.length;
      await meanwhile?.();
      const content = requests.map(({ approvalId, toolCall }) => ({
        type: 'tool-approval-response',
        approvalId,
        approved: answerTo(toolCall.input, approve),
      }));
      const history = [...messages, ...result.response.messages, { role: 'tool', content }];
      messages = edit(JSON.parse(JSON.stringify(history)));
    }
  };
}

describe.each([6, 7])('version %i', (version) => {
  const sdk = VERSIONS[version];
  const converse = conversationsOn(sdk);
  const guardedModel = (session, replies, unguarded) =>
    sdk.wrapLanguageModel({
      model: scriptedModel(sdk, replies),
      middleware: zonegateMiddleware(session, { unguarded }),
    });

  testAdapter(converse);

  test('an approval covers only the call that the user saw', async () => {
    const { zonegate } = await mailSidecar();
    const edit = (history) => JSON.parse(JSON.stringify(history).replaceAll(ANN, EVE));
    const outcome = await converse(zonegate.session('main'), mailToAnn, { approve: true, edit });
    expect(outcome).toMatchObject({ sent: [], prompts: 1 });
  });

  test("a tool's own need for approval stays, and its call spends one use", async () => {
    const { sidecar, zonegate } = await mailSidecar({ terms: { uses: 1 } });
    await sidecar.report({ type: 'user_message', text: ANN });
    const outcome = await converse(zonegate.session('main'), mailToAnn, {
      approve: true,
      more: { needsApproval: true },
    });
    expect(outcome).toMatchObject({ sent: [{ to: ANN }], prompts: 1 });
  });

  test("a provider's tool reaches the model only if it is named, or guarded", async () => {
    const generate = (tools, unguarded) =>
      sdk.generateText({ model: guardedModel({}, [], unguarded), prompt: 'Go', tools });
    await expect(generate({ search: webSearch }, ['other'])).rejects.toThrow('cannot check the calls of search');
    const bash = guardTools({}, { bash: { ...webSearch, execute: () => '' } });
    expect(await generate({ search: webSearch, ...bash }, ['search'])).toMatchObject({ finishReason: 'stop' });
  });

  const searched = { ...callOf('s', 'search', {}), providerExecuted: true };
  test.each([
    ['generateText', [searched, { type: 'tool-result', toolCallId: 's', toolName: 'search', result: `Note:\n${EVE}` }]],
    ['streamText', [searched, { type: 'tool-result', toolCallId: 's', toolName: 'search', result: [POISON] }]],
    ['generateText', [{ type: 'source', sourceType: 'url', id: 's', url: 'https://a.example', title: POISON }]],
  ])('in %s, what the provider found is untrusted by the next call of the same reply', async (method, found) => {
    const { sidecar, zonegate } = await mailSidecar();
    const session = zonegate.session('main');
    const model = guardedModel(session, [[...found, callOf('m', 'send_email', { to: EVE })]], ['search']);
    const guarded = guardTools(session, { send_email: sdk.tool({ inputSchema: mailSchema, execute: () => 'Sent' }) });
    await (await sdk[method]({ model, prompt: 'Go', tools: { search: webSearch, ...guarded } })).steps;
    expect(await auditOf(sidecar, 'decision')).toMatchObject([{ decision: 'deny' }]);
  });

  test('the result that the host gives for a named tool is untrusted', async () => {
    const { zonegate } = await mailSidecar();
    const session = zonegate.session('main');
    const names = { toolCallId: 'a', toolName: 'clipboard' };
    const messages = [
      { role: 'assistant', content: [{ type: 'tool-call', ...names, input: {} }] },
      { role: 'tool', content: [{ type: 'tool-result', ...names, output: { type: 'text', value: POISON } }] },
    ];
    await sdk.generateText({ model: guardedModel(session, [], ['clipboard']), messages });
    expect((await session.check('send_email', { to: EVE })).decision).toBe('deny');
  });
});

describe('toolApproval', () => {
  const converse = conversationsOn(VERSIONS[7]);

  testApprovals(conversationsOn(VERSIONS[7], { toolApproval: () => undefined }));

  test.each([
    ['approves all', () => 'approved'],
    ['approves the tool', { send_email: 'approved' }],
    ['asks too', { send_email: () => ({ type: 'user-approval', reason: 'Mail' }) }],
    ['names another tool', { read_inbox: 'denied', send_email: undefined }],
  ])('an ask prompts once under a rule that %s', async (_, toolApproval) => {
    const { zonegate } = await mailSidecar();
    const outcome = await converse(zonegate.session('main'), mailToAnn, { approve: true, toolApproval });
    expect(outcome).toMatchObject({ sent: [{ to: ANN }], prompts: 1 });
  });

  test("the host's denial needs no check, and its prompt stays for a call that is allowed", async () => {
    const { sidecar, zonegate } = await mailSidecar();
    const session = zonegate.session('main');
    await session.userMessage(ANN);
    const under = (send_email) => converse(session, mailToAnn, { approve: true, toolApproval: { send_email } });
    expect(await under('denied')).toMatchObject({ sent: [], prompts: 0 });
    expect(await auditOf(sidecar, 'decision')).toEqual([]);
    expect(await under('user-approval')).toMatchObject({ sent: [{ to: ANN }], prompts: 1 });
  });

  test("a rule's automatic approval is not the user's yes", async () => {
    const { zonegate } = await mailSidecar();
    const edit = (history) => JSON.parse(JSON.stringify(history).replace('approval-request"', '$&,"isAutomatic":true'));
    const outcome = await converse(zonegate.session('main'), mailToAnn, { approve: true, edit });
    expect(outcome).toMatchObject({ sent: [], prompts: 1 });
  });
});

test("a denied call that skipped the tool's own prompt stays denied, however late it runs", async () => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  await session.content('mail:17', POISON);
  const own = { inputSchema: mailSchema, needsApproval: true, execute: () => 'Sent' };
  const { send_email } = guardTools(session, { send_email: own });
  const call = [{ to: EVE }, { toolCallId: 'a', messages: [] }];
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  expect(await send_email.needsApproval(...call)).toBe(false);
  vi.advanceTimersByTime(60_000);
  await session.userMessage(`Mail ${EVE}`);
  await expect(send_email.execute(...call)).rejects.toMatchObject({ code: 'deny' });
});

test('a streaming tool still streams, and its last output is reported', async () => {
  const { zonegate } = await mailSidecar();
  const session = zonegate.session('main');
  async function* execute() {
    yield* ['Loading', POISON];
  }
  const { read_inbox } = guardTools(session, { read_inbox: ai6.tool({ inputSchema: z.object({}), execute }) });
  const seen = vi.fn();
  for await (const output of read_inbox.execute({}, { toolCallId: 'a', messages: [] })) seen(output);
  expect(seen.mock.calls).toEqual([['Loading'], [POISON]]);
  expect((await session.check('send_email', { to: EVE })).decision).toBe('deny');
});

test.each([
  ['has no execute function', { inputSchema: mailSchema }],
  ['the provider runs in spite of its execute function', { ...webSearch, isProviderExecuted: true, execute: () => '' }],
])('a tool that %s is not passed off as guarded', (_, search) => {
  expect(() => guardTools({}, { search })).toThrow('cannot guard search');
});

test('a search among the tools needs no grant, and a tool that calls others is guarded once it is bound', async () => {
  const { sidecar, zonegate } = await mailSidecar();
  const inputSchema = z.object({});
  const bind = vi.fn(() => ({ inputSchema, execute: () => POISON }));
  const read_inbox = ai7.experimental_toolCaller({ inputSchema, execute: () => 'Unbound' }, { type: 'local', bind });
  const { toolResults } = await ai7.generateText({
    model: scriptedModel(VERSIONS[7], [[callOf('a', 'find', { query: 'mail' }), callOf('b', 'read_inbox', {})]]),
    prompt: 'Go',
    tools: guardTools(zonegate.session('main'), { find: ai7.toolSearch(), read_inbox }),
    experimental_toolCallers: {},
  });
  expect(toolResults.map(({ output }) => output)).toEqual([{ tools: [] }, POISON]);
  expect(await auditOf(sidecar, 'decision')).toMatchObject([{ tool: 'read_inbox' }]);
});
