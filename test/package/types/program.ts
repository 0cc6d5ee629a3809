// A user's program, which imports by the package's own name and so sees only its published types.
import { Agent, tool as openAiTool } from '@openai/agents';
import { tool as aiTool, type ModelMessage } from 'ai';
import { createAgent } from 'langchain';
import { z } from 'zod';
import { guardTools as guardAiTools, reportDeclined } from 'zonegate/ai';
import { type Answer, type Recalled, Refusal, Zonegate } from 'zonegate/client';
import { zonegateMiddleware } from 'zonegate/langchain';
import { guardTools as guardOpenAiTools } from 'zonegate/openai-agents';

const zonegate = new Zonegate({ url: 'http://127.0.0.1:7399', timeout: 5000 });
const session = zonegate.session('chat', { ask: ({ text }) => text.length > 0 });
const mail = z.object({ to: z.string() });
const sendEmail = async ({ to }: z.infer<typeof mail>) => `Sent to ${to}`;

export async function client(): Promise<[string, Answer['decision'], Recalled['context']]> {
  const send = session.guard('send_email', sendEmail);
  // @ts-expect-error A guarded tool keeps the type of its arguments.
  await send({ too: 'ann@acme.example' });
  const answer = await session.check('send_email', {});
  // @ts-expect-error An answer is no `any`.
  answer.alow;
  const { context } = await session.memory.recall('reports');
  return [await send({ to: 'ann@acme.example' }), answer.decision, context];
}

export const fixesOf = (error: unknown): string[] =>
  error instanceof Refusal ? error.reasons.map(({ fix }) => fix) : [];

export async function vercel(messages: ModelMessage[]): Promise<void> {
  await reportDeclined(session, messages);
  const tools = guardAiTools(session, { send_email: aiTool({ inputSchema: mail, execute: sendEmail }) });
  // @ts-expect-error The set keeps the names of its tools.
  tools.send_mail;
}

export const langChain = createAgent({
  model: 'openai:model',
  middleware: [zonegateMiddleware(({ configurable }) => zonegate.session(String(configurable?.thread_id)))],
});

export const openAi = new Agent({
  name: 'Assistant',
  tools: guardOpenAiTools(session, [
    openAiTool({ name: 'send_email', description: 'Mail', parameters: mail, execute: sendEmail }),
  ]),
});
