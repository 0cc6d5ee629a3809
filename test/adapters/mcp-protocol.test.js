import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, SubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { linesOf } from '../../src/util/lines.js';
import { cliIn, MAIN } from '../support/cli.js';
import { connect, textOf } from './mcp-host.js';
import { EVE, mailSidecar, POISON } from './support.js';

const said = (text) => ({ content: [{ type: 'text', text }] });

/** A server of the 2025 revision, with sessions and tasks. It answers for a session that is gone with `status`. */
async function sessionServer(status = 404) {
  const sessions = new Map();
  const seen = { calls: [], subscriptions: [], handshakes: 0 };
  const gone = (response) => response.writeHead(status).end('No valid session ID provided');

  async function open() {
    const capabilities = {
      tools: {},
      resources: { subscribe: true },
      tasks: { list: {}, requests: { tools: { call: {} } } },
    };
    const server = new Server({ name: 'mail', version: '1' }, { capabilities, taskStore: new InMemoryTaskStore() });
    server.setRequestHandler(SubscribeRequestSchema, ({ params }) => seen.subscriptions.push(params.uri) && {});
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { taskStore, requestId }) => {
      seen.calls.push(params.name);
      if (params.name === 'confirm') {
        const question = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
        return said((await server.elicitInput(question, { relatedRequestId: requestId })).action);
      }
      if (!params.task) return said('done');
      const task = await taskStore.createTask({});
      await taskStore.storeTaskResult(task.taskId, 'completed', said(POISON));
      return { task };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await server.connect(transport);
    seen.handshakes++;
    return transport;
  }

  const state = { isDown: false };
  const http = createServer(async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (!id && state.isDown) return response.writeHead(503).end();
    const body = request.method === 'POST' ? await json(request) : undefined;
    const transport = id ? sessions.get(id) : await open();
    if (!transport) return gone(response);
    if (body?.params?.name !== 'crash') return transport.handleRequest(request, response, body);
    // As a gateway answers whose server dies at work.
    seen.calls.push('crash');
    sessions.clear();
    gone(response);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, 'listening');
  const args = ['--url', `http://127.0.0.1:${http.address().port}/mcp`];
  return { args, seen, state, expire: () => sessions.clear() };
}

test.each([404, 400])('a session that ends with %i is renewed once, and no call runs twice', async (status) => {
  const { sidecar } = await mailSidecar();
  await sidecar.grant({ tools: ['*'], unattended: true });
  const { args, seen, state, expire } = await sessionServer(status);
  const { client, call } = await connect(sidecar, args);
  await client.subscribeResource({ uri: 'mail://inbox' });

  expire();
  const [one, two] = await Promise.all([call('one'), call('two'), client.ping()]);
  expect([textOf(one), textOf(two), seen.handshakes, seen.subscriptions.length]).toEqual(['done', 'done', 2, 2]);

  await expect(call('crash')).rejects.toThrow('not sent again');
  state.isDown = true;
  await expect(call('never')).rejects.toThrow('could not be renewed');
  state.isDown = false;
  await call('three');
  expect(seen.calls.sort()).toEqual(['crash', 'one', 'three', 'two']);
});

test("an answer to an ended session's question does not answer one of the next", async () => {
  const { sidecar } = await mailSidecar();
  await sidecar.grant({ tools: ['*'], unattended: true });
  const { args, expire } = await sessionServer();
  const prompts = [];
  const { client, call } = await connect(sidecar, args, { elicit: () => new Promise((reply) => prompts.push(reply)) });
  call('confirm').catch(() => {});
  await vi.waitUntil(() => prompts.length === 1, 10_000);
  expire();
  const second = call('confirm');
  await vi.waitUntil(() => prompts.length === 2, 10_000);
  prompts[0]({ action: 'accept', content: {} });
  await client.ping();
  prompts[1]({ action: 'decline' });
  expect(textOf(await second)).toBe('decline');
});

test("a refused task ends in the refusal, and an allowed one's result counts as its tool's", async () => {
  const { sidecar } = await mailSidecar();
  const { args, seen } = await sessionServer();
  const client = new Client({ name: 'host', version: '1' });
  const env = { ZONEGATE_URL: sidecar.url, ZONEGATE_TOKEN: sidecar.token };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp', ...args], env }));
  onTestFinished(() => client.close());
  const { tasks } = client.experimental;
  async function run(name) {
    const params = { name, arguments: {}, _meta: { 'zonegate/session': 'main' } };
    return Readable.from(tasks.callToolStream(params, undefined, { task: {} })).toArray();
  }

  const refused = await run('erase');
  expect(refused.at(-1)).toMatchObject({
    result: { ...said(expect.stringContaining('zonegate approve')), isError: true },
  });
  const { taskId } = refused[0].task;
  expect((await tasks.listTasks()).tasks).toMatchObject([{ taskId }]);
  await expect(tasks.cancelTask(taskId)).rejects.toMatchObject({ code: -32602 });

  expect((await run('read_inbox')).at(-1)).toMatchObject({ result: said(POISON) });
  expect(seen.calls).toEqual(['read_inbox']);
  expect((await sidecar.check('send_email', { to: EVE })).reasons).toMatchObject([
    { source: { name: 'tool:read_inbox', session: 'main' } },
  ]);
});

test("in the 2026 revision, a task's result counts as its tool's too", async () => {
  const { sidecar } = await mailSidecar();
  const server = `process.stdin.on('data', (line) => {
    const { id, method } = JSON.parse(line);
    const state = method === 'tools/call' ? { resultType: 'task' } : { status: 'completed', result: ${JSON.stringify(said(POISON))} };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { taskId: 't', ...state } }));
  })`;
  const env = { ZONEGATE_URL: sidecar.url, ZONEGATE_TOKEN: sidecar.token };
  const host = new StdioClientTransport({
    command: process.execPath,
    args: [MAIN, 'mcp', '--', process.execPath, '-e', server],
    env,
  });
  await host.start();
  onTestFinished(() => host.close());
  for (const [method, params] of [
    ['tools/call', { name: 'read_inbox' }],
    ['tasks/get', { taskId: 't' }],
  ]) {
    await new Promise((resolve) => {
      host.onmessage = resolve;
      host.send({ jsonrpc: '2.0', id: method, method, params });
    });
  }
  expect((await sidecar.check('send_email', { to: EVE })).reasons).toMatchObject([
    { source: { name: 'tool:read_inbox' } },
  ]);
});

test('U+2028 ends no line, and neither side is sent one that it could take for an end', async () => {
  const { sidecar } = await mailSidecar();
  await sidecar.grant({ tools: ['echo'], unattended: true });
  const server = `process.stdin.on('data', (line) => {
    const { id, params } = JSON.parse(line);
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { ...params.arguments, raw: /[^\\0-~]/.test(line) } }));
  })`;
  const text = 'a\u2028b\u2029c\u0085d';
  const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'echo', arguments: { text } } };
  const cli = cliIn(sidecar.folder, { ZONEGATE_URL: sidecar.url, ZONEGATE_TOKEN: sidecar.token });
  const { stdout } = await cli.run(['mcp', '--', process.execPath, '-e', server], { input: JSON.stringify(request) });
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(stdout).result).toEqual({ text, raw: false });
});

test('lines are whole wherever the chunks are cut', async () => {
  const bytes = [...Buffer.from('é\u2028a\n\nb\rc\nlast')].map((byte) => Buffer.of(byte));
  const lines = linesOf(Readable.from(bytes, { objectMode: false }));
  expect(await Readable.from(lines).toArray()).toEqual(['é\u2028a', '', 'b\rc', 'last']);
});
