import { isGraphBubbleUp } from '@langchain/langgraph';
import { type AgentMiddleware, createMiddleware, type ToolCallRequest, ToolMessage } from 'langchain';
import { parsedOrSame } from '../../util/json.js';
import type { Permit, Refusal, Session } from '../index.js';
import { hostedToolsIn, resultsFromProvider } from './langchain-hosted.js';
import { authorizeInGraph } from './langchain-interrupts.js';
import { withoutMedia } from './results.js';
import { reportUnguarded, requireOptIn, type UnguardedOptions } from './unguarded.js';

type Runtime = ToolCallRequest['runtime'];

export interface MiddlewareOptions extends UnguardedOptions {
  /** Let a tool's error reach outer middleware, such as a retry, and not the model. */
  rethrow?: boolean;
}

/**
 * Puts every tool of a LangChain agent behind the gate. List it last, so that no other middleware changes a call after
 * its check. With a checkpointer, an `ask` interrupts the graph. It throws on a provider's tool that `unguarded` does
 * not name.
 *
 * @example
 * createAgent({ model, tools, middleware: [zonegateMiddleware(session)] });
 */
export function zonegateMiddleware(
  source: Session | ((runtime: Runtime) => Session),
  { rethrow = false, unguarded }: MiddlewareOptions = {},
): AgentMiddleware {
  const sessionOf = (runtime: Runtime): Session => (typeof source === 'function' ? source(runtime) : source);
  return createMiddleware({
    name: 'Zonegate',
    async wrapModelCall(request, handler) {
      requireOptIn(hostedToolsIn(request.tools), { unguarded });
      const reply = await handler(request);
      const results = resultsFromProvider(reply);
      if (results.length > 0) await reportUnguarded(sessionOf(request.runtime), results);
      return reply;
    },
    async wrapToolCall(request, handler) {
      const { toolCall, runtime } = request;
      const session = sessionOf(runtime);
      const failure = (content: string): ToolMessage =>
        new ToolMessage({ content, name: toolCall.name, tool_call_id: toolCall.id ?? '', status: 'error' });
      void session.connection.checkIn('langchain', 'call');

      let permit: Permit<typeof toolCall.args>;
      try {
        permit = await authorizeInGraph(session, request);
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

function viewOf({ content }: ToolMessage): unknown {
  return typeof content === 'string' ? parsedOrSame(content) : withoutMedia(content);
}
