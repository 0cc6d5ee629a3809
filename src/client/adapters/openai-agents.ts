import type { FunctionTool, RunContext, Tool } from '@openai/agents';
import { isObject, parsedOrSame } from '../../util/json.js';
import type { Refusal, Session } from '../index.js';
import { TwoStep } from './two-step.js';

/** A session, or how to find it from a run's context when one agent serves many conversations. */
export type SessionSource<Context> = Session | ((context: RunContext<Context>) => Session);

/**
 * The same function tools for OpenAI Agents, behind the gate. An `ask` becomes an interruption of the run, and a
 * refusal becomes the tool's output.
 *
 * @example
 * new Agent({ name: 'Assistant', tools: guardTools(session, [sendEmail]) });
 */
export function guardTools<Context>(source: SessionSource<Context>, tools: Tool<Context>[]): Tool<Context>[] {
  const sessionOf = (context: RunContext): Session =>
    typeof source === 'function' ? source(context as RunContext<Context>) : source;
  return tools.map((tool) => {
    if (tool.type === 'function') return guardTool(sessionOf, tool);
    throw new TypeError(`Zonegate guards only function tools, and ${tool.name} is of type ${tool.type}`);
  });
}

function guardTool<Guarded extends FunctionTool<never, never>>(
  sessionOf: (context: RunContext) => Session,
  tool: Guarded,
): Guarded {
  const gate = new TwoStep('openai-agents', tool.name);
  const needsApproval: Guarded['needsApproval'] = async (context, args, call) => {
    const byOwnRule = await tool.needsApproval(context, args, call);
    return call && isObject(args)
      ? gate.needsApproval({ session: sessionOf(context), call, args }, byOwnRule)
      : byOwnRule;
  };

  const invoke: Guarded['invoke'] = async (context, input, details) => {
    const session = sessionOf(context);
    const call = details?.toolCall?.callId ?? crypto.randomUUID();
    const parsed = parsedOrSame(input);
    const approved = context.isToolApproved({ toolName: tool.name, callId: call }) === true;
    try {
      await gate.permit({ session, call, args: isObject(parsed) ? parsed : { input } }, approved, details?.signal);
    } catch (refusal) {
      // A sentence would not fit an output schema.
      if (!tool.outputSchema) return (refusal as Refusal).message;
      if (tool.errorFunction) return tool.errorFunction(context, refusal);
      throw refusal;
    }
    return session.watch(call, () => tool.invoke(context, input, details));
  };
  return { ...tool, needsApproval, invoke };
}
