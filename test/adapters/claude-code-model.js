import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * The Messages API on loopback. Each step is `[tool, input]`, or a function that makes one from the results so far.
 * It is also the host's proxy, and lets nothing through.
 */
export async function scriptedModel(steps) {
  const model = { results: [], tools: [] };
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !request.url.startsWith('/v1/messages')) return response.writeHead(404).end();
    const { messages, tools = [] } = await json(request);
    if (request.url.includes('count_tokens')) return response.end('{"input_tokens":1}');
    // Titles and the like are asked for with no tools.
    if (tools.length === 0) return reply(response);
    model.tools = tools.map(({ name }) => name);
    const blocks = messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');
    model.results = blocks.map(({ content }) => (content.map?.(({ text }) => text).join('\n') ?? content).trim());
    const step = steps[blocks.length];
    reply(response, typeof step === 'function' ? await step(model.results) : step);
  });
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}`, close });
}

let count = 0;

function reply(response, [name, input] = []) {
  const id = `${Date.now()}_${++count}`;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = name
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done' },
      ];
  const events = {
    message_start: { message: { id: `msg_${id}`, type: 'message', role: 'assistant', content: [], model: 'm', usage } },
    content_block_start: { index: 0, content_block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
    message_stop: {},
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const [type, data] of Object.entries(events))
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.end();
}
