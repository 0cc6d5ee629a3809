// The time that each adapter adds to one allowed tool call, beside the same call without it.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as agents from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import * as ai from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import * as langchain from 'langchain';
import { z } from 'zod';
import { guardTools } from '../dist/client/adapters/ai.js';
import { zonegateMiddleware } from '../dist/client/adapters/langchain.js';
import { guardTools as guardAgentTools } from '../dist/client/adapters/openai-agents.js';
import plugin from '../dist/client/adapters/openclaw/plugin.js';
import { Zonegate } from '../dist/client/index.js';
import { percentile, show, timed } from './support/measure.js';
import { scratch } from './support/processes.js';
import { prepareStore, startZonegate } from './support/zonegate.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const MAIN = pathOf('../dist/cli/main.js');
const FILESYSTEM = pathOf('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const NAME = 'read_text_file';
const args = { path: join(scratch, 'notes.txt') };
const schema = z.object({ path: z.string() });
const fill = (_, grant) => grant({ tools: [NAME], allow: [{ kind: 'path', match: args.path }] });
const sidecar = await startZonegate(await prepareStore('adapters', { fill }));
const env = { ZONEGATE_URL: sidecar.url, ZONEGATE_TOKEN: sidecar.token };
Object.assign(process.env, env);
agents.setTracingDisabled(true);

const session = new Zonegate().session('bench');
let calls = 0;
let ran = 0;
let result = '';
const nextId = () => `call-${++calls}`;
function execute() {
  ran++;
  return result;
}

function viaAi(guarded) {
  const tools = { [NAME]: ai.tool({ inputSchema: schema, execute }) };
  const doGenerate = async () => ({
    content: [{ type: 'tool-call', toolCallId: nextId(), toolName: NAME, input: JSON.stringify(args) }],
    finishReason: { unified: 'tool-calls' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  });
  const options = { prompt: 'Go', tools: guarded ? guardTools(session, tools) : tools };
  return () => ai.generateText({ ...options, model: new MockLanguageModelV3({ doGenerate }) });
}

function viaLangChain(guarded) {
  const agent = langchain.createAgent({
    model: new langchain.FakeToolCallingModel({ toolCalls: [[{ name: NAME, args, id: nextId() }], []] }),
    tools: [langchain.tool(execute, { name: NAME, schema })],
    middleware: guarded ? [zonegateMiddleware(session)] : [],
  });
  return () => agent.invoke({ messages: 'Go' });
}

function viaAgents(guarded) {
  const plain = [agents.tool({ name: NAME, description: 'Reads', parameters: schema, execute })];
  const tools = guarded ? guardAgentTools(session, plain) : plain;
  return () => {
    const model = new ScriptedModel([[functionCall(NAME, args, { callId: nextId() })], [assistantMessage('Done')]]);
    return agents.run(new agents.Agent({ name: 'Bench', model, tools }), 'Go');
  };
}

function viaOpenClawHooks() {
  const hooks = {};
  plugin.register({
    on: (name, hook) => Object.assign(hooks, { [name]: hook }),
    registerAgentToolResultMiddleware() {},
  });
  return async () => {
    const event = { toolName: NAME, params: args, toolCallId: nextId() };
    if (await hooks.before_tool_call(event, { sessionId: 'bench' })) return;
    await hooks.after_tool_call(
      { ...event, result: { content: [{ type: 'text', text: execute() }] } },
      { sessionId: 'bench' },
    );
  };
}

const clients = [];
async function viaMcp(guarded) {
  const server = [FILESYSTEM, scratch];
  const line = guarded ? [MAIN, 'mcp', '--', process.execPath, ...server] : server;
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: line, env, stderr: 'ignore' }));
  clients.push(client);
  return async () => (await client.callTool({ name: NAME, arguments: args })).isError || execute();
}

function node(line, event) {
  return () => {
    const payload = {
      session_id: 'bench',
      cwd: scratch,
      tool_name: NAME,
      tool_input: args,
      tool_use_id: nextId(),
      ...event,
    };
    // A bare environment, since NODE_OPTIONS or NODE_EXTRA_CA_CERTS would slow both sides and flatter the ratio.
    const { status, stdout } = spawnSync(process.execPath, line, { env, input: JSON.stringify(payload) });
    if (status === 0 && stdout.length === 0) execute();
  };
}

/** The medians of pairs of ways to do the same. All take turns, since the store grows as they run. */
async function compare(pairs, rounds) {
  const times = new Map(Object.values(pairs).map((pair) => [pair, [[], []]]));
  ran = 0;
  for (let round = -rounds / 2; round < rounds; round++) {
    for (const [pair, sides] of times) {
      for (const side of [0, 1]) sides[side].push(await timed(pair[side]));
    }
  }
  if (ran !== 3 * rounds * times.size) throw new Error('A call did not run');
  const rowOf = (pair) => {
    const [before, after] = times.get(pair).map((side) => percentile(side.slice(-rounds), 0.5));
    return {
      'without ms': before,
      'with ms': after,
      'added ms': after - before,
      ...(before > 10 && { ratio: after / before }),
    };
  };
  return Object.fromEntries(Object.entries(pairs).map(([name, pair]) => [name, rowOf(pair)]));
}

const adapters = {
  client: [execute, () => session.run(NAME, args, execute)],
  'Vercel AI SDK': [viaAi(false), viaAi(true)],
  LangChain: [viaLangChain(false), viaLangChain(true)],
  'OpenAI Agents': [viaAgents(false), viaAgents(true)],
  "OpenClaw's hooks": [execute, viaOpenClawHooks()],
  'MCP proxy': [await viaMcp(false), await viaMcp(true)],
};
const lineOf = (index) =>
  `Note ${index}: ask user${index}@acme.example about https://docs.example/${index} when there is time.\n`;
for (const [size, lines, rounds] of [
  ['one line', 1, 200],
  ['90 kB, with 2,000 destinations', 1000, 20],
]) {
  result = Array.from({ length: lines }, (_, index) => lineOf(index)).join('');
  writeFileSync(args.path, result);
  show(`One call, checked and reported, with a result of ${size}`, await compare(adapters, rounds));
}

const connection = join(scratch, 'claude-code.json');
writeFileSync(connection, JSON.stringify({ url: sidecar.url, token: sidecar.token }));
const events = {
  PreToolUse: {},
  PostToolUse: { tool_response: lineOf(0) },
  UserPromptSubmit: { prompt: lineOf(0) },
};
const hooks = Object.entries(events).map(([hook_event_name, fields]) => [
  hook_event_name,
  [node(['-e', '0']), node([MAIN, 'hook', 'claude-code', '--connection', connection], { hook_event_name, ...fields })],
]);
show('The Claude Code hook, beside node -e 0', await compare(Object.fromEntries(hooks), 40));

await Promise.all(clients.map((client) => client.close()));
await sidecar.stop();
