import { AIMessage } from 'langchain';
import { isObject, type JsonObject } from '../../util/json.js';
import type { UnguardedResult } from './unguarded.js';

// Definitions of functions, whose calls come back to the graph, and searches among the agent's own tools.
const STAYS_IN_GRAPH =
  /^(?:function|custom|functionDeclarations|function_declarations|toolSpec|cachePoint|tool_search.*)$/;

// What the model itself says, thinks or calls. Any other block of a reply comes from the provider's tools.
const MODELS_OWN =
  /^(?:text|refusal|reasoning|reasoning_content|(?:redacted_)?thinking|.*tool_(?:use|call|call_chunk)|function_?[cC]all|input_json_delta|executableCode)$/;

/** The names of the tools that the model's provider would run. Each provider has a format of its own. */
export function hostedToolsIn(tools: object[]): string[] {
  return (tools as JsonObject[]).flatMap((tool) => {
    if (typeof tool.invoke === 'function') return [];
    const { type, name, server_label, mcp_server_name } = tool;
    if (typeof type === 'string') {
      return STAYS_IN_GRAPH.test(type) ? [] : [String(name ?? server_label ?? mcp_server_name ?? type)];
    }
    // With no type, it is a function's name and schema, or else each key is a tool.
    return name === undefined ? Object.keys(tool).filter((key) => !STAYS_IN_GRAPH.test(key)) : [];
  });
}

/** What a reply shows of the provider's tools. With a structured response, the reply is a list of messages. */
export function resultsFromProvider(reply: AIMessage | { messages: unknown[] }): UnguardedResult[] {
  const messages = 'messages' in reply ? reply.messages : [reply];
  return messages.filter(AIMessage.isInstance).flatMap(({ content, additional_kwargs, response_metadata }) => {
    const blocks = [content, additional_kwargs.tool_outputs].flat().filter(isObject);
    const results = blocks.map((block) => ({
      tool: String(block.type),
      shown: MODELS_OWN.test(String(block.type)) ? (block.citations ?? block.annotations) : block,
    }));
    const sources = [additional_kwargs, response_metadata].flatMap((fields: JsonObject) =>
      ['groundingMetadata', 'annotations', 'citations'].map((field) => ({ tool: field, shown: fields[field] })),
    );
    return [...results, ...sources].filter(({ shown }) => Object.keys(shown ?? {}).length > 0);
  });
}
