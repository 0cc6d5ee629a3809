// What only version 7 of the AI SDK has.
import { generateText, tool } from 'ai';
import { z } from 'zod';
import { guardApproval, guardTools } from 'zonegate/ai';
import { Zonegate } from 'zonegate/client';

const tools = guardTools(new Zonegate().session('chat'), {
  send_email: tool({ inputSchema: z.object({ to: z.string() }), execute: ({ to }) => `Sent to ${to}` }),
});
const [model, prompt] = ['a/b', 'Go'];

await generateText({ model, prompt, tools, toolApproval: guardApproval(tools, { send_email: 'user-approval' }) });

await generateText({
  model,
  prompt,
  tools,
  toolApproval: guardApproval(tools, { send_email: ({ to }) => (to.endsWith('.example') ? 'approved' : 'denied') }),
});

await generateText({
  model,
  prompt,
  tools,
  toolApproval: guardApproval(tools, ({ toolCall }) => (toolCall.dynamic ? 'denied' : undefined)),
});

// @ts-expect-error A rule keeps its type.
await generateText({ model, prompt, tools, toolApproval: guardApproval(tools, { send_email: 'maybe' }) });
