import { Agent, RunState, run, setTracingDisabled, tool, webSearchTool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { guardTools } from '../../src/client/adapters/openai-agents.js';
import { ANN, mailSidecar, readInbox, testAdapter } from './support.js';

setTracingDisabled(true);

async function converse(session, calls, { approve, meanwhile, alwaysApprove } = {}) {
  const sent = [];
  const parameters = (properties) => ({ type: 'object', properties, required: [], additionalProperties: true });
  const tools = [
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
      parameters: parameters({ to: { type: 'string' }, bcc: { type: 'string' } }),
      execute: (mail) => sent.push(mail),
    }),
  ];
  const steps = calls.map(([name, args], step) => [functionCall(name, args, { callId: `call-${step}` })]);
  const model = new ScriptedModel([...steps, [assistantMessage('Done')]]);
  let input = () => 'Go';
  for (let prompts = 0; ; prompts++) {
    // A new agent each time, as in a server that resumes from stored state.
    const agent = new Agent({ name: 'Assistant', model, tools: guardTools(() => session, tools) });
    const result = await run(agent, await input(agent));
    if (result.interruptions.length === 0) return { sent, prompts, seen: JSON.stringify(result.history) };
    await meanwhile?.();
    input = async (resuming) => {
      const state = await RunState.fromString(resuming, result.state.toString());
      const [item] = state.getInterruptions();
      if (approve) state.approve(item, { alwaysApprove });
      else {
        state.reject(item);
        await session.answerCall(item.rawItem.callId, false);
      }
      return state;
    };
  }
}

testAdapter(converse);

test('"always approve" answers no later ask, which the user never saw', async () => {
  const { zonegate } = await mailSidecar();
  const calls = [ANN, 'bob@acme.example'].map((to) => ['send_email', { to }]);
  const { sent } = await converse(zonegate.session('main'), calls, { approve: true, alwaysApprove: true });
  expect(sent).toEqual([{ to: ANN }]);
});

test('a hosted tool is not passed off as guarded', () => {
  expect(() => guardTools({}, [webSearchTool()])).toThrow('only function tools');
});
