// A user's program, which imports by the package's own name and so sees only its published types.
import { Agent, OpenAIProvider, tool as openAiTool, toolNamespace, webSearchTool } from '@openai/agents';
import { tool as aiTool, gateway, type ModelMessage, wrapLanguageModel } from 'ai';
import { createAgent } from 'langchain';
import { z } from 'zod';
import { zonegateMiddleware as aiMiddleware, guardTools as guardAiTools, reportDeclined } from 'zonegate/ai';
import { type Answer, type Recalled, Refusal, Zonegate } from 'zonegate/client';
import { zonegateMiddleware } from 'zonegate/langchain';
import { guardModel, guardTools as guardOpenAiTools } from 'zonegate/openai-agents';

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

const unguarded = ['web_search'];

export const vercelModel = wrapLanguageModel({
  model: gateway('a/b'),
  middleware: aiMiddleware(session, { unguarded }),
});

export const langChain = createAgent({
  model: 'openai:model',
  middleware: [
    zonegateMiddleware(({ configurable }) => zonegate.session(String(configurable?.thread_id)), { unguarded }),
  ],
});

const sendTool = openAiTool({ name: 'send_email', description: 'Mail', parameters: mail, execute: sendEmail });

export const openAi = new Agent({
  name: 'Assistant',
  model: guardModel(session, await new OpenAIProvider().getModel(), { unguarded }),
  tools: [
    webSearchTool(),
    ...guardOpenAiTools(session, [sendTool, new Agent({ name: 'Writer' }).asTool({})]),
    ...guardOpenAiTools(session, toolNamespace({ name: 'work', description: 'Mail', tools: [sendTool] })),
  ],
});
