import type { Tool, ToolExecutionOptions, ToolSet } from 'ai';
import type { Permit, Session } from '../index.js';
import { answersIn, FIRST_STEP, type FirstStep } from './ai-approvals.js';
import { markedAsGuarded } from './ai-hosted.js';
import { TwoStep } from './two-step.js';
import { cannotGuard } from './unguarded.js';

export { guardApproval, reportDeclined } from './ai-approvals.js';
export { zonegateMiddleware } from './ai-hosted.js';
export type { UnguardedOptions } from './unguarded.js';

/** A tool with what version 7 adds. */
type AnyTool = Tool & {
  isProviderExecuted?: boolean;
  /** A tool that calls others. The SDK runs what `bind` returns in its place. */
  experimental_toolCaller?: { bind?: (tools: ToolSet) => Tool };
};

const TOOL_SEARCH = Symbol.for('vercel.ai.toolSearch');

/**
 * The same tools for the Vercel AI SDK, behind the gate. An `ask` becomes the SDK's approval request, and a refusal
 * becomes a tool error that the model reads.
 *
 * @example
 * await generateText({ model, messages, tools: guardTools(session, { send_email }) });
 */
export function guardTools<Tools extends ToolSet>(session: Session, tools: Tools): Tools {
  const gate = new TwoStep('ai');
  return Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [name, guardTool(gate, session, name, tool)]),
  ) as Tools;
}

function guardTool(gate: TwoStep, session: Session, name: string, tool: AnyTool): Tool {
  // The SDK runs this search itself, and it only lists the agent's own tools.
  if (TOOL_SEARCH in tool) return tool;
  const { execute, needsApproval: ownRule, experimental_toolCaller: caller } = tool;
  if (!execute || tool.isProviderExecuted) throw cannotGuard(name, 'zonegateMiddleware');

  const firstStep: FirstStep = async (args, { toolCallId: call, messages }, byOwnRule) =>
    // On resuming, the SDK drops an approval that the tool no longer needs.
    answersIn(messages).has(call) || gate.needsApproval({ session, tool: name, call, args }, byOwnRule);

  const permit = (args: object, { toolCallId: call, messages, abortSignal: signal }: ToolExecutionOptions) =>
    gate.permit({ session, tool: name, call, args }, { approved: answersIn(messages).get(call) === true, signal });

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

  const guarded: AnyTool & { [FIRST_STEP]: FirstStep } = {
    ...markedAsGuarded(tool),
    [FIRST_STEP]: firstStep,
    execute: execute.constructor === stream.constructor ? stream : finalOutput,
    needsApproval: async (args, options) =>
      firstStep(args, options, typeof ownRule === 'function' ? await ownRule(args, options) : ownRule === true),
  };
  if (caller) {
    const bind = (callees: ToolSet): Tool => guardTool(gate, session, name, caller.bind?.(callees) ?? tool);
    guarded.experimental_toolCaller = { ...caller, bind };
  }
  return guarded;
}
