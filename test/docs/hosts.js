import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { quoted } from '../../src/util/quote.js';
import { ANN } from '../adapters/support.js';
import { ROOT } from './pages.js';

const FILESYSTEM = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

export async function connectMcp(reader, { command, args, env }) {
  const client = new Client({ name: 'host', version: '1' });
  const server = { command, args, env: { ...reader.env, ...env }, cwd: reader.folder, stderr: 'ignore' };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  return client;
}

/** A block's commands up to `zonegate doctor`, which waits for `act` to play the host. */
async function untilDoctor(reader, act) {
  const [setup, rest] = reader.block('zonegate setup').text.split(/^(?=zonegate doctor)/m);
  await reader.sh(setup);
  await act();
  expect(await reader.sh(rest)).not.toContain('FAIL');
}

/** The host is a stand-in, and the test runs the hooks that `setup` wrote. test/adapters runs the real one. */
async function walkCodingAgent(reader, host, settings, [promptEvent, callEvent, tool_name]) {
  // `doctor` asks Codex for its hooks.
  const trusted = `const hooks = Object.values(require(process.env.HOME + '/${settings}').hooks)
    .map(([{ hooks: [hook] }]) => ({ ...hook, enabled: true, trustStatus: 'trusted' }));
    console.log(JSON.stringify({ id: 2, result: { data: [{ hooks }] } }))`;
  reader.standIn(host, `case $* in *app-server*) node -e ${quoted(trusted)} ;; esac`);
  const hook = (event, fields) => {
    const [{ command }] = JSON.parse(reader.read(`../${settings}`)).hooks[event][0].hooks;
    const input = { hook_event_name: event, session_id: 's', cwd: reader.folder, ...fields };
    return reader.sh(`{ ${command}; } <<<${quoted(JSON.stringify(input))}`);
  };
  const shell = (command) => hook(callEvent, { tool_name, tool_use_id: command, tool_input: { command } });
  await untilDoctor(reader, async () => {
    await hook(promptEvent, { prompt: 'What changed?' });
    expect(await shell('npm test')).toContain(`${host}-run`);
  });
  expect(await shell('git push')).toContain('zonegate approve');
  await reader.run('git push');
  expect(await shell('git push')).toContain(`${host}-run`);
}

const SESSION = `
import { z } from 'zod';
import { Zonegate } from 'zonegate/client';
const zonegate = new Zonegate();
const session = zonegate.session('chat-42');
const schema = z.object({ to: z.string() });
const execute = ({ to }) => { console.log('Sent to', to); return 'sent'; };
const mail = { to: '${ANN}' };`;

/** For each page on a host or framework, a walk through its examples. Models are scripted. */
export const hosts = {
  async 'docs/client.md'(reader) {
    await reader.run('zonegate serve');
    expect(await reader.run('session.guard(')).toMatch(/^Sent to ann@acme.example\n.*only from untrusted content/s);

    const ai = `${SESSION}
      import { generateText, tool } from 'ai';
      import { MockLanguageModelV3 } from 'ai/test';
      const send_email = tool({ inputSchema: schema, execute });
      const messages = [{ role: 'user', content: 'Go' }];
      const content = [{ type: 'tool-call', toolCallId: 'a', toolName: 'send_email', input: JSON.stringify(mail) }];
      const usage = { inputTokens: {}, outputTokens: {} };
      const model = new MockLanguageModelV3({ doGenerate: { content, usage, finishReason: { unified: 'tool-calls' }, warnings: [] } });`;
    expect(await reader.run('zonegate/ai', { before: ai })).toBe(`Sent to ${ANN}`);

    const langchain = `${SESSION}
      import { MemorySaver } from '@langchain/langgraph';
      import { createAgent, FakeToolCallingModel, tool } from 'langchain';
      const model = new FakeToolCallingModel({ toolCalls: [[{ name: 'send_email', args: mail, id: 'b' }], []] });
      const [tools, checkpointer, others] = [[tool(execute, { name: 'send_email', schema })], new MemorySaver(), []];`;
    const after = "await agent.invoke({ messages: ['Go'] }, { configurable: { thread_id: 'chat-42' } });";
    expect(await reader.run('zonegate/langchain', { before: langchain, after })).toBe(`Sent to ${ANN}`);

    const openai = `${SESSION}
      import { Agent, run, setDefaultModelProvider, setTracingDisabled, tool } from '@openai/agents';
      import { functionCall, ScriptedModel } from '@openai/agents/testing';
      setTracingDisabled(true);
      const model = new ScriptedModel([[functionCall('send_email', { to: 'bob@acme.example' }, { callId: 'c' })]]);
      setDefaultModelProvider({ getModel: () => model });
      const sendEmail = tool({ name: 'send_email', description: 'Sends mail', parameters: schema, execute });
      const text = 'Go';
      const userAgrees = (item) => console.log('Asked about', item.name);`;
    expect(await reader.run('zonegate/openai-agents', { before: openai })).toBe('Asked about send_email');
    expect(await reader.sh('zonegate audit --type host_answer')).toContain('send_email');
  },

  async 'docs/hosts/mcp.md'(reader) {
    // npx is a recording stand-in. It starts the installed filesystem server, whichever package is asked for.
    const npx = reader.standIn('npx', `exec node ${quoted(FILESYSTEM)} ~/notes`);
    reader.write('../notes/a.txt', 'Tea at four');
    reader.write('../.cursor/mcp.json', JSON.stringify({ mcpServers: { files: { command: 'npx', args: ['files'] } } }));
    const expectGuarded = async (server) => {
      const client = await connectMcp(reader, server);
      const read = (path) => client.callTool({ name: 'read_text_file', arguments: { path: join(reader.home, path) } });
      expect((await read('notes/a.txt')).content[0].text).toBe('Tea at four');
      expect((await read('b.txt')).content[0].text).toContain('zonegate approve');
    };
    await untilDoctor(reader, () => expectGuarded(JSON.parse(reader.read('../.cursor/mcp.json')).mcpServers.files));

    await reader.sh('export ZONEGATE_TOKEN=$(zonegate token create --scope host)');
    const bearers = [];
    await reader.standInAt('https://mcp.acme.example', async (request, response) => {
      const { id, params } = JSON.parse((await text(request)) || '{}');
      if (id === undefined) return response.writeHead(request.method === 'POST' ? 202 : 405).end();
      bearers.push(request.headers.authorization);
      const serverInfo = { name: 'remote', version: '1' };
      const result = { protocolVersion: params.protocolVersion, capabilities: {}, serverInfo };
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    const [local, remote] = reader.block('zonegate mcp --').text.replace('…', 'secret').split('\n');
    await expectGuarded({ command: 'bash', args: ['-c', local] });
    await connectMcp(reader, { command: 'bash', args: ['-c', remote] });
    expect(bearers).toEqual(['Bearer secret']);

    await reader.sh('zonegate policy init policy');
    await reader.run('tools suggest');
    expect(await reader.sh('zonegate policy diff policy')).toContain('read_text_file');
    expect(npx()).toContain('-y some-mail-server');
  },

  async 'docs/hosts/claude-code.md'(reader) {
    // claude is a recording stand-in. The test runs the hooks that `setup` wrote, as Claude Code would.
    const claude = reader.standIn('claude');
    const hook = (event, fields) => {
      const [{ command }] = JSON.parse(reader.read('../.claude/settings.json')).hooks[event][0].hooks;
      const input = { hook_event_name: event, session_id: 's', cwd: reader.folder, ...fields };
      return reader.sh(`{ ${command}; } <<<${quoted(JSON.stringify(input))}`);
    };
    const bash = (command) => hook('PreToolUse', { tool_name: 'Bash', tool_use_id: command, tool_input: { command } });
    await untilDoctor(reader, async () => {
      await hook('UserPromptSubmit', { prompt: 'What changed?' });
      expect(await bash('git status')).toBe('');
    });
    expect(claude()).toEqual([expect.stringContaining('--settings')]);
    expect(await bash('git push')).toContain('"ask"');
    await reader.run('WebFetch');
    expect(await bash('git push')).toBe('');
  },

  'docs/hosts/codex.md': (reader) =>
    walkCodingAgent(reader, 'codex', '.codex/hooks.json', ['UserPromptSubmit', 'PreToolUse', 'Bash']),

  'docs/hosts/gemini.md': (reader) =>
    walkCodingAgent(reader, 'gemini', '.gemini/settings.json', ['BeforeAgent', 'BeforeTool', 'run_shell_command']),

  async 'docs/hosts/openclaw.md'(reader) {
    // openclaw is a recording stand-in, so no guard checks in. test/adapters/openclaw.external.test.js runs the
    // real one through these steps, and gets the note that the page shows.
    const openclaw = reader.standIn('openclaw');
    reader.block('Note from Zonegate');
    await reader.sh('mkdir -p ~/.openclaw/workspace');
    await reader.sh(reader.block('zonegate setup').text.replace('zonegate doctor', '! $& >doctor.txt'));
    expect(openclaw()).toEqual(['gateway run']);
    expect(reader.read('doctor.txt').match(/^FAIL.*/gm)).toEqual([expect.stringContaining('has not checked in')]);
    await reader.run('chat=*');
    expect(await reader.sh('zonegate grant list')).toMatch(/^(?=.*himalaya)(?=.*any chat)/s);
  },
};
