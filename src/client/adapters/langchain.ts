import { interrupt, isGraphBubbleUp } from '@langchain/langgraph';
import { type AgentMiddleware, createMiddleware, type ToolCallRequest, ToolMessage } from 'langchain';
import { parsedOrSame } from '../../util/json.js';
import type { Permit, Question, Refusal, Session } from '../index.js';
import { withoutMedia } from './results.js';

type Runtime = ToolCallRequest['runtime'];

export interface MiddlewareOptions {
  /** Let a tool's error reach outer middleware, such as a retry, and not the model. */
  rethrow?: boolean;
}

/**
 * Puts every tool of a LangChain agent behind the gate. List it last, so that no other middleware changes a call after
 * its check. With a checkpointer, an `ask` interrupts the graph.
 *
 * @example
 * createAgent({ model, tools, middleware: [zonegateMiddleware(session)] });
 */
export function zonegateMiddleware(
  source: Session | ((runtime: Runtime) => Session),
  { rethrow = false }: MiddlewareOptions = {},
): AgentMiddleware {
  return createMiddleware({
    name: 'Zonegate',
    async wrapToolCall(request, handler) {
      const { toolCall, runtime } = request;
      const session = typeof source === 'function' ? source(runtime) : source;
      const failure = (content: string): ToolMessage =>
        new ToolMessage({ content, name: toolCall.name, tool_call_id: toolCall.id ?? '', status: 'error' });
      void session.connection.checkIn('langchain', 'call');

      let permit: Permit<typeof toolCall.args>;
      try {
        const mayPause = runtime.configurable?.__pregel_checkpointer && !session.options.wait;
        const ask = session.options.ask ?? (mayPause ? askByInterrupt : undefined);
        permit = await session.authorize(toolCall.name, toolCall.args, {
          call: toolCall.id,
          ask,
          signal: runtime.signal,
        });
      } catch (error) {
        const { cause, message } = error as Refusal;
        if (isGraphBubbleUp(cause)) throw cause;
        return failure(message);
      }

      try {
        const output = await handler({ ...request, toolCall: { ...toolCall, args: permit.args } });
        await session.result(permit.call, ToolMessage.isInstance(output) ? viewOf(output) : output.update);
        return output;
      } catch (error) {
        if (isGraphBubbleUp(error)) throw error;
        await session.result(permit.call, error);
        if (rethrow || runtime.signal?.aborted) throw error;
        // As an agent without middleware does.
        return failure(String(error));
      }
    },
  });
}

/** The request and the answer are those of LangChain's own approval middleware. */
function askByInterrupt({ tool, args, text, answer }: Question): boolean {
  const request = { type: 'tool_approval', tool_call_id: answer.call, name: tool, args, description: text };
  return interrupt<object, { type?: string } | null>(request)?.type === 'approve';
}

function viewOf({ content }: ToolMessage): unknown {
  return typeof content === 'string' ? parsedOrSame(content) : withoutMedia(content);
}
