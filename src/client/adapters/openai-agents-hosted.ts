import type { AgentInputItem, Model, ModelRequest, ModelResponse, StreamEvent } from '@openai/agents';
import type { Session } from '../index.js';
import { qualifiedName } from './openai-agents-names.js';
import { reportUnguarded, requireOptIn, type UnguardedOptions, type UnguardedResult } from './unguarded.js';

interface OtherTool {
  name: string;
  providerData?: Record<string, unknown> | undefined;
}

/** All hosted MCP tools have one name, so they go by their server's label. */
export const nameOfOther = ({ name, providerData }: OtherTool): string => String(providerData?.server_label ?? name);

/** The provider's search among the agent's own tools reaches nothing. One that the host runs may load unguarded tools. */
export const isToolSearch = ({ providerData }: OtherTool): boolean =>
  providerData?.type === 'tool_search' && providerData.execution !== 'client';

/**
 * The same model, for an agent with tools that the gate cannot check. It throws on any but a function tool that
 * `unguarded` does not name, and reports what such tools return before any call of the same reply is checked.
 *
 * @example
 * const model = guardModel(session, await new OpenAIProvider().getModel(), { unguarded: ['web_search'] });
 */
export function guardModel(session: Session, model: Model, options: UnguardedOptions = {}): Model {
  async function admit({ tools, input }: ModelRequest): Promise<void> {
    requireOptIn(tools.filter((tool) => tool.type !== 'function' && !isToolSearch(tool)).map(nameOfOther), options);
    if (typeof input !== 'string') await reportUnguarded(session, resultsFromHost(input, options));
  }

  async function getResponse(request: ModelRequest): Promise<ModelResponse> {
    await admit(request);
    const response = await model.getResponse(request);
    await reportUnguarded(session, response.output.flatMap(resultsIn));
    return response;
  }

  async function* getStreamedResponse(request: ModelRequest): AsyncIterable<StreamEvent> {
    await admit(request);
    for await (const event of model.getStreamedResponse(request)) {
      if (event.type === 'response_done') await reportUnguarded(session, event.response.output.flatMap(resultsIn));
      yield event;
    }
  }

  // The SDK also reads a model's class and other members, which may use its private fields.
  return new Proxy(model, {
    get(target, key) {
      if (key === 'getResponse') return getResponse;
      if (key === 'getStreamedResponse') return getStreamedResponse;
      const member: unknown = Reflect.get(target, key);
      return typeof member === 'function' && key !== 'constructor' ? member.bind(target) : member;
    },
  });
}

/** Only those since the model's last reply, since earlier ones were reported in their turn. */
function resultsFromHost(input: AgentInputItem[], { unguarded = [] }: UnguardedOptions): UnguardedResult[] {
  const isModels = (item: AgentInputItem): boolean =>
    'role' in item ? item.role === 'assistant' : item.type.endsWith('_call');
  return input.slice(input.findLastIndex(isModels) + 1).flatMap((item) => {
    if (item.type !== 'function_call_result') return resultsIn(item);
    const tool = qualifiedName(item);
    return unguarded.includes(tool) ? [{ tool, shown: item.output }] : [];
  });
}

function resultsIn(item: AgentInputItem): UnguardedResult[] {
  if (item.type === 'hosted_tool_call') return [{ tool: item.name, shown: [item.output, item.providerData] }];
  if (item.type === 'shell_call_output') return [{ tool: 'shell', shown: item.output }];
  if (item.type === 'apply_patch_call_output') return [{ tool: 'apply_patch', shown: item.output }];
  if (item.type === 'program_output') return [{ tool: 'program', shown: item.output }];
  // A screenshot holds no text, but the session has seen something private.
  if (item.type === 'computer_call_result') return [{ tool: 'computer', shown: 'A screenshot' }];
  if (!('role' in item) || item.role !== 'assistant') return [];
  const citations = item.content.flatMap(({ providerData }) => providerData?.annotations ?? []);
  return citations.length > 0 ? [{ tool: 'annotations', shown: citations }] : [];
}
