import type { ModelMessage, Tool, ToolExecutionOptions, ToolSet } from 'ai';
import type { Permit, Session } from '../index.js';
import { TwoStep } from './two-step.js';

/**
 * The same tools for the Vercel AI SDK, behind the gate. An `ask` becomes the SDK's approval request, and a refusal
 * becomes a tool error that the model reads.
 *
 * @example
 * await generateText({ model, messages, tools: guardTools(session, { send_email }) });
 */
export function guardTools<Tools extends ToolSet>(session: Session, tools: Tools): Tools {
  return Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [name, guardTool(session, name, tool)]),
  ) as Tools;
}

/** Records the approval requests that the last message turns down. The SDK tells no tool of those. */
export async function reportDeclined(session: Session, messages: ModelMessage[]): Promise<void> {
  for (const [call, approved] of answersIn(messages)) if (!approved) await session.answerCall(call, false);
}

function guardTool(session: Session, name: string, tool: Tool): Tool {
  const { execute, needsApproval: ownRule } = tool;
  if (!execute) throw new TypeError(`Zonegate cannot guard ${name}, which has no execute function and runs elsewhere`);
  const gate = new TwoStep('ai', name);
  const permit = (args: object, { toolCallId: call, messages, abortSignal }: ToolExecutionOptions) =>
    gate.permit({ session, call, args }, answersIn(messages).get(call) === true, abortSignal);

  async function* outputsOf({ call, args }: Permit<object>, options: ToolExecutionOptions): AsyncGenerator<unknown> {
    let last: unknown;
    try {
      const result = await execute?.call(tool, args, options);
      if (result?.[Symbol.asyncIterator]) for await (last of result) yield last;
      else last = result;
    } catch (error) {
      last = error;
      throw error;
    } finally {
      await session.result(call, last);
    }
    return last;
  }

  async function* stream(input: object, options: ToolExecutionOptions): AsyncGenerator<unknown> {
    return yield* outputsOf(await permit(input, options), options);
  }

  async function finalOutput(input: object, options: ToolExecutionOptions): Promise<unknown> {
    const outputs = stream(input, options);
    for (;;) {
      const { done, value } = await outputs.next();
      if (done) return value;
    }
  }

  return {
    ...tool,
    execute: execute.constructor === stream.constructor ? stream : finalOutput,
    async needsApproval(args, options) {
      // On resuming, the SDK drops an approval that the tool no longer needs.
      if (answersIn(options.messages).has(options.toolCallId)) return true;
      const byOwnRule = typeof ownRule === 'function' ? await ownRule(args, options) : ownRule === true;
      return gate.needsApproval({ session, call: options.toolCallId, args }, byOwnRule);
    },
  };
}

/** The user's answers in the last message, by call. Those in earlier messages are spent. */
function answersIn(messages: ModelMessage[] = []): Map<string, boolean> {
  const last = messages.at(-1);
  const responses = last?.role === 'tool' ? last.content.filter((part) => part.type === 'tool-approval-response') : [];
  if (responses.length === 0) return new Map();
  const requests = messages.flatMap(({ role, content }) =>
    role === 'assistant' && Array.isArray(content)
      ? content.filter((part) => part.type === 'tool-approval-request')
      : [],
  );
  return new Map(
    responses.flatMap(({ approvalId, approved }) =>
      requests.filter((request) => request.approvalId === approvalId).map(({ toolCallId }) => [toolCallId, approved]),
    ),
  );
}
