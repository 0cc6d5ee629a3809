import type { LanguageModelMiddleware, Tool } from 'ai';
import type { Session } from '../index.js';
import { reportUnguarded, requireOptIn, type UnguardedOptions, type UnguardedResult } from './unguarded.js';

type ModelCall = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
type Request = ModelCall['params'];
type ReplyPart = Awaited<ReturnType<ModelCall['doGenerate']>>['content'][number];
type StreamPart =
  Awaited<ReturnType<ModelCall['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;

/** A provider also defines tools that run here, such as a shell. A model's request shows nothing else of them but `args`. */
const argsOfGuarded = new WeakSet<object>();

/** The same tool, which the middleware will know to be guarded. */
export function markedAsGuarded(tool: Tool): Tool {
  if (tool.type !== 'provider') return tool;
  const args = { ...tool.args };
  argsOfGuarded.add(args);
  return { ...tool, args };
}

/**
 * For a model that has tools which the gate cannot check. It throws on a provider's tool that `unguarded` does not
 * name, and reports what such tools return before any call of the same reply is checked.
 *
 * @example
 * wrapLanguageModel({ model, middleware: zonegateMiddleware(session, { unguarded: ['web_search'] }) });
 */
export function zonegateMiddleware(session: Session, options: UnguardedOptions = {}): LanguageModelMiddleware {
  return {
    specificationVersion: 'v3',
    async transformParams({ params }) {
      requireOptIn(hostedToolsIn(params), options);
      await reportUnguarded(session, resultsFromHost(params, options));
      return params;
    },
    async wrapGenerate({ doGenerate }) {
      const reply = await doGenerate();
      await reportUnguarded(session, reply.content.flatMap(resultsFromProvider));
      return reply;
    },
    async wrapStream({ doStream }) {
      const reply = await doStream();
      const reporting = new TransformStream<StreamPart, StreamPart>({
        async transform(part, stream) {
          await reportUnguarded(session, resultsFromProvider(part));
          stream.enqueue(part);
        },
      });
      return { ...reply, stream: reply.stream.pipeThrough(reporting) };
    },
  };
}

/** A search among the agent's own tools reaches nothing, so it does not count. */
function hostedToolsIn({ tools = [] }: Request): string[] {
  return tools
    .filter((tool) => tool.type === 'provider' && !argsOfGuarded.has(tool.args) && !tool.id.includes('.tool_search'))
    .map(({ name }) => name);
}

/** Only those since the model's last reply, since earlier ones were reported in their turn. */
function resultsFromHost({ prompt }: Request, { unguarded = [] }: UnguardedOptions): UnguardedResult[] {
  return prompt
    .slice(prompt.findLastIndex(({ role }) => role === 'assistant') + 1)
    .flatMap((message) => (message.role === 'tool' ? message.content : []))
    .flatMap((part) =>
      part.type === 'tool-result' && unguarded.includes(part.toolName)
        ? [{ tool: part.toolName, shown: part.output }]
        : [],
    );
}

function resultsFromProvider(part: ReplyPart | StreamPart): UnguardedResult[] {
  if (part.type === 'tool-result') return [{ tool: part.toolName, shown: part.result }];
  return part.type === 'source' ? [{ tool: 'source', shown: part }] : [];
}
