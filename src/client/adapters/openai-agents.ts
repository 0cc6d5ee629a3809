import { Agent, type FunctionTool, type RunContext, type Tool } from '@openai/agents';
import { isObject, parsedOrSame } from '../../util/json.js';
import type { Refusal, Session } from '../index.js';
import { isApproved, keepApprovalsPerCall } from './openai-agents-approvals.js';
import { isToolSearch, nameOfOther } from './openai-agents-hosted.js';
import { nameOf } from './openai-agents-names.js';
import { TwoStep } from './two-step.js';
import { cannotGuard } from './unguarded.js';

export { guardModel } from './openai-agents-hosted.js';
export type { UnguardedOptions } from './unguarded.js';

/** A session, or how to find it from a run's context when one agent serves many conversations. */
export type SessionSource<Context> = Session | ((context: RunContext<Context>) => Session);

/** What `Agent.asTool()` returns. */
type AgentTool<Context> = FunctionTool<Context> & { on(...listener: unknown[]): unknown };

const isAgentTool = <Context>(tool: FunctionTool<Context>): tool is AgentTool<Context> => 'on' in tool;

/**
 * The same function tools for OpenAI Agents, behind the gate. An `ask` becomes an interruption of the run, and a
 * refusal becomes the tool's output. A tool in a namespace is checked as `namespace.name`.
 *
 * @example
 * new Agent({ name: 'Assistant', tools: guardTools(session, [sendEmail]) });
 */
export function guardTools<Context>(source: SessionSource<Context>, tools: Tool<Context>[]): Tool<Context>[] {
  const sessionOf = (context: RunContext): Session =>
    typeof source === 'function' ? source(context as RunContext<Context>) : source;
  return tools.map((tool) => {
    if (tool.type === 'function') return guardTool(sessionOf, tool);
    if (isToolSearch(tool)) return tool;
    throw cannotGuard(nameOfOther(tool), 'guardModel');
  });
}

function guardTool<Context>(sessionOf: (context: RunContext) => Session, tool: FunctionTool<Context>): Tool<Context> {
  const gate = new TwoStep('openai-agents');
  keepApprovalsPerCall(tool.name);
  // These read their name from `this`, since `toolNamespace` copies a tool, and may do so after the guard.
  const steps: Pick<FunctionTool<Context>, 'needsApproval' | 'invoke'> & ThisType<Tool<Context> | undefined> = {
    async needsApproval(context, args, call) {
      const byOwnRule = await tool.needsApproval(context, withDefaults(args, tool.parameters), call);
      if (!call || !isObject(args)) return byOwnRule;
      return gate.needsApproval({ session: sessionOf(context), tool: nameOf(this ?? tool), call, args }, byOwnRule);
    },

    async invoke(context, input, details) {
      const session = sessionOf(context);
      const name = nameOf(this ?? tool, details?.toolCall);
      const call = details?.toolCall?.callId ?? crypto.randomUUID();
      const parsed = parsedOrSame(input);
      try {
        await gate.permit(
          { session, tool: name, call, args: isObject(parsed) ? parsed : { input } },
          { approved: isApproved(context, name, call), begun: Boolean(details?.resumeState), signal: details?.signal },
        );
      } catch (refusal) {
        // A sentence would not fit an output schema.
        if (!tool.outputSchema) return (refusal as Refusal).message;
        if (tool.errorFunction) return tool.errorFunction(context, refusal);
        throw refusal;
      }
      const output = tool.invoke(context, input, details);
      // An agent that pauses returns ''. A result would end the call, and going on would then spend a second use.
      if (isAgentTool(tool) && (await output.catch(() => undefined)) === '') return '';
      return session.watch(call, () => output);
    },
  };
  const guarded = { ...tool, ...steps };
  return isAgentTool(tool) ? linkedToAgentOf(tool, guarded) : guarded;
}

/** The SDK parses the arguments for a tool's own rule only while the tool has its own `invoke`. */
function withDefaults<Value>(value: Value, schema: unknown): Value {
  if (!isObject(schema)) return value;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema.items)) as Value;
  if (!isObject(value) || !isObject(schema.properties)) return value;
  const members = Object.entries(schema.properties).flatMap(([name, property]) => {
    if (Object.hasOwn(value, name)) return [[name, withDefaults(value[name], property)]];
    return isObject(property) && property.default !== undefined ? [[name, structuredClone(property.default)]] : [];
  });
  return { ...value, ...Object.fromEntries(members) };
}

/**
 * To store and load a run, the SDK must find its agents, and it knows a tool's agent only for the very object that
 * `asTool` returned. So the guarded tool is such an object, of an agent that never runs and holds the original.
 */
function linkedToAgentOf<Context>(original: AgentTool<Context>, guarded: FunctionTool<Context>): Tool<Context> {
  const holder = new Agent<Context>({ name: `Zonegate ${original.name}`, tools: [original] });
  const linked: Tool<Context> = Object.assign(holder.asTool({}), guarded, {
    on(...listener: unknown[]): Tool<Context> {
      original.on(...listener);
      return linked;
    },
  });
  return linked;
}
