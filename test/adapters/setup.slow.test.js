import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { COMMAND } from '../../src/cli/hosts/host.js';
import { mcp as host } from '../../src/cli/hosts/mcp.js';
import { readSettings, writeSettings } from '../../src/cli/hosts/settings-file.js';
import { Zonegate } from '../../src/client/index.js';
import { declarationsSchema } from '../../src/targets/tools/declarations.js';
import { parseYaml } from '../../src/util/yaml.js';
import { cliIn } from '../support/cli.js';
import { failures, userWith } from './setup-user.js';

const FILESYSTEM = fileURLToPath(
  new URL('../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js', import.meta.url),
);

test("Claude Code's settings keep what they had, and their commands guard it", async () => {
  const own = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
  const saved = `\uFEFF${JSON.stringify({ model: 'x', hooks: { PreToolUse: [own] } }, null, 1).replaceAll('\n', '\r\n')}`;
  const { cli, folder, file, settings } = userWith('.claude/settings.json', saved);
  await cli.serve();
  await cli.output('setup', 'claude-code', '--no-sandbox', '--trust-projects');
  const first = settings();
  expect(first).toMatchObject({ model: 'x', hooks: { PreToolUse: [own, { hooks: [{ onFailure: 'block' }] }] } });
  expect(readFileSync(file, 'utf8')).not.toContain('zg_');
  expect(statSync(file).mode & 0o777).toBe(0o640);
  await cli.output('setup', 'claude-code', '--no-grant');
  expect(settings()).toEqual(first);
  expect(await failures(cli)).toEqual([expect.stringContaining('has not checked in')]);

  const hook = (hook_event_name, fields) =>
    execFileSync('/bin/sh', ['-c', first.hooks[hook_event_name].at(-1).hooks[0].command], {
      input: JSON.stringify({ hook_event_name, session_id: 's', cwd: folder, tool_use_id: 't', ...fields }),
      env: {},
      encoding: 'utf8',
    });
  hook('UserPromptSubmit', { prompt: 'Read https://docs.example/guide' });
  expect(await failures(cli)).toEqual([expect.stringContaining('has seen no call')]);
  const everyday = {
    TodoWrite: { todos: [{ content: '/etc/x', status: 'in_progress' }] },
    WebFetch: { url: 'https://docs.example/guide', prompt: 'Sum up' },
    Write: { file_path: join(folder, '.claude/projects/-w/memory/MEMORY.md'), content: 'x' },
  };
  for (const [tool_name, tool_input] of Object.entries(everyday))
    expect(hook('PreToolUse', { tool_name, tool_input })).toBe('');
  expect(hook('PreToolUse', { tool_name: 'WebFetch', tool_input: { url: 'https://other.example/' } })).toContain(
    '"ask"',
  );
  expect((await cli.run(['doctor'])).status).toBe(0);

  writeFileSync(file, JSON.stringify({ disableAllHooks: true, hooks: { ...first.hooks, PreToolUse: [own] } }));
  await cli.output('token', 'revoke', JSON.parse(await cli.output('token', 'list', '--json'))[0].id);
  expect(await failures(cli)).toEqual(
    ['lacks part', 'disableAllHooks', 'was revoked'].map((why) => expect.stringContaining(why)),
  );
});

test("setup says why Claude Code's commands are not confined, and --undo leaves what was there", async () => {
  const own = { env: { CLAUDE_CODE_SHELL_PREFIX: '/bin/logger' }, hooks: { Stop: [{ hooks: [{ command: 'bell' }] }] } };
  const { cli, settings } = userWith('.claude/settings.json', JSON.stringify(own));
  const { stderr } = await cli.run(['setup', 'claude-code', '--no-grant']);
  expect(stderr).toMatch(/NOT run in the sandbox: CLAUDE_CODE_SHELL_PREFIX is set already/);
  expect(await failures(cli)).toEqual(
    expect.arrayContaining(['No sandbox', 'Open a new terminal'].map((why) => expect.stringContaining(why))),
  );
  const undone = await cli.run(['setup', 'claude-code', '--undo']);
  expect(undone).toMatchObject({ status: 0, stderr: expect.stringContaining('zonegate grant revoke') });
  expect(settings()).toEqual(own);
});

test.each([
  ['{ // mine\n token: "s3cret" }', 'not plain JSON'],
  ['{"plugins":{"load":{"paths":"a"}}}', '"paths" must be a list'],
])('settings that cannot be rewritten without loss are left alone: %j', async (text, why) => {
  const { cli, file } = userWith('.openclaw/openclaw.json', text);
  const { status, stderr } = await cli.run(['setup', 'openclaw']);
  expect([status, stderr.includes(why), stderr.includes('s3cret')]).toEqual([2, true, false]);
  const printed = JSON.parse(await cli.output('setup', 'openclaw', '--print', '--no-grant'));
  expect(printed.plugins.entries.zonegate.hooks).toEqual({ allowConversationAccess: true });
  expect(printed.session).toEqual({ dmScope: 'per-channel-peer' });
  expect(readFileSync(file, 'utf8')).toBe(text);
  expect(await failures(cli)).toContainEqual(expect.stringContaining('not running'));
});

test('each local MCP server is put behind the proxy once, and checks in when it starts', async () => {
  const files = { command: process.execPath, args: [FILESYSTEM, '.'], env: { A: '1' } };
  const { cli, folder, file, settings } = userWith('mcp.json', JSON.stringify({ mcpServers: { files } }));
  await cli.serve();
  await cli.output('grant', '--workspace', '.');
  for (const _ of [1, 2]) await cli.output('setup', 'mcp', '--file', file);
  const { command, args, env } = settings().mcpServers.files;
  expect([args.slice(args.indexOf('--') + 1), env]).toEqual([[files.command, ...files.args], files.env]);
  expect(await failures(cli)).toEqual([expect.stringContaining('has not checked in')]);
  execFileSync(command, args, { cwd: folder, env, input: '', stdio: 'pipe' });
  expect(await failures(cli)).toEqual([]);
});

test('a file that setup wrote is protected under any name, until it is undone', async () => {
  const { cli, folder, file } = userWith('shop/conf/servers.json', '{ "mcpServers": { "a": { "command": "npx" } } }');
  const cwd = join(folder, 'shop');
  await cli.serve();
  await cli.output('grant', '--workspace', cwd);
  await cli.output('setup', 'mcp', '--file', file);
  const { url, token } = JSON.parse(readFileSync(join(cli.home, 'hosts/mcp.json'), 'utf8'));
  const session = new Zonegate({ url, token }).session('main', { cwd });
  const codes = async (command) => (await session.check('bash', { command })).reasons.map(({ code }) => code);

  await expect.poll(() => codes('cp a conf/servers.json'), { timeout: 10_000 }).toContain('protected');
  expect(await codes('mv conf old')).toContain('protected');
  for (const line of ['cat conf/servers.json', 'git add .', 'touch conf/other']) expect(await codes(line)).toEqual([]);
  await cli.output('setup', 'mcp', '--file', file, '--undo');
  await expect.poll(() => codes('cp a conf/servers.json'), { timeout: 10_000 }).toEqual([]);
});

const MIXED = `\uFEFF// Mine
{
\t"big": 12345678901234567890,
\t"context_servers": {
\t\t"flat": { "command": "x", "command": "npx", "args": [ // why
\t\t\t"-y", /* pinned */ "a@1", // last
\t\t], },
\t\t"nested": { "command": { "path": "uvx", "args": [], "env": { "A": "1" } } },
\t},
\t"mcp": {
\t\t"list": { "type": "local", "command": ["node", "/other/cli/main.js", "mcp"], "enabled": false },
\t\t"servers": { "code": { "command": "node", "args": ["files.js", "/src/zonegate", "mcp"] } },
\t},
\t"projects": { "/w/mcp/servers": { "mcpServers": { "local": { "command": "npx", "args": ["b"] } } } },
\t"mcpServers": { "memory": { "command": "npx", "args": ["-y", "zonegate", "memory", "serve"] } },
}
`.replaceAll('\n', '\r\n');

test('servers are wrapped wherever and however a host writes them, and undoing it restores every byte', () => {
  const { file } = userWith('settings.json', MIXED);
  function savedAfter(change) {
    const settings = readSettings(file, host);
    change(settings);
    writeSettings(file, settings, host);
    return readFileSync(file, 'utf8');
  }
  const wrap = (settings) => host.configure(settings, '/hosts/mcp.json', []);
  const first = savedAfter(wrap);
  const { context_servers: zed, mcp, projects, mcpServers } = parse(first.slice(1));
  const proxy = (name) => [COMMAND[1], 'mcp', '--connection', '/hosts/mcp.json', '--name', name, '--'];
  expect([
    zed.flat,
    zed.nested.command,
    mcp.list.command,
    mcp.servers.code.args,
    projects['/w/mcp/servers'].mcpServers.local.args,
  ]).toEqual([
    { command: process.execPath, args: [...proxy('flat'), 'npx', '-y', 'a@1'] },
    { path: process.execPath, args: [...proxy('nested'), 'uvx'], env: { A: '1' } },
    [process.execPath, ...proxy('list'), 'node', '/other/cli/main.js', 'mcp'],
    [...proxy('code'), 'node', 'files.js', '/src/zonegate', 'mcp'],
    [...proxy('local'), 'npx', 'b'],
  ]);
  expect(mcpServers.memory.command).toBe('npx');

  expect(host.guards(readSettings(file, host))).toEqual(['mcp:flat', 'mcp:nested', 'mcp:code', 'mcp:local']);
  expect(savedAfter(wrap)).toBe(first);
  expect(savedAfter(host.undo)).toBe(MIXED);
});

test("a Zed profile's choice of tools is not taken for a server", () => {
  const agent = { profiles: { write: { context_servers: { files: { tools: { read_file: true } } } } } };
  const settings = { context_servers: { files: { command: 'npx' } }, agent };
  expect(host.configure(settings, '/hosts/mcp.json', [])).toEqual([{ ok: true, text: '"files" is guarded' }]);
});

test("a server that is named after a pack's service gets that prefix, unless it was wrapped without one", () => {
  const proxy = (name, ...more) => [COMMAND[1], 'mcp', '--connection', '/c', '--name', name, ...more, '--', 'npx'];
  const mcpServers = { Gmail: { command: 'npx' }, github: { command: COMMAND[0], args: proxy('github') } };
  for (const _ of [1, 2]) {
    expect(host.configure({ mcpServers }, '/c', []).map(({ text }) => text)).toEqual([
      '"Gmail" is guarded, and its tools go by gmail_NAME in grants and declarations',
      '"github" is guarded',
    ]);
    expect(mcpServers.Gmail.args).toEqual(proxy('Gmail', '--prefix', 'gmail_'));
    expect(mcpServers.github.args).toEqual(proxy('github'));
  }
});

test('tools suggest drafts valid declarations from a real server', async () => {
  const yaml = await cliIn().output('tools', 'suggest', '--prefix', 'fs_', '--', process.execPath, FILESYSTEM, '.');
  expect(parseYaml(declarationsSchema, yaml, 'draft').tools).toMatchObject({
    fs_read_multiple_files: { effect: 'read', params: { paths: { kind: 'path' } } },
    fs_move_file: { effect: 'write', params: { source: { kind: 'path' }, destination: { kind: 'path' } } },
  });
});

test('a draft follows references, distrusts a hint that the name belies, and guesses no harmless kind', async () => {
  const person = { properties: { mail: { type: 'string', format: 'email' }, boss: { $ref: '#/$defs/person' } } };
  const properties = {
    guests: { type: 'array', items: { $ref: '#/$defs/person' } },
    roomId: { anyOf: [{ type: 'null' }, { type: 'integer' }] },
    'where\nto': { type: 'string' },
    body: { type: 'string' },
    urgent: { type: 'boolean' },
  };
  const tools = [
    { name: 'sendInvite', annotations: { readOnlyHint: true }, inputSchema: { properties, $defs: { person } } },
  ];
  const { stdout } = await cliIn().run(['tools', 'suggest', '--file', '-'], { input: JSON.stringify({ tools }) });
  const { effect, params } = parseYaml(declarationsSchema, stdout, 'draft').tools.sendInvite;
  const kinds = Object.fromEntries(Object.entries(params).map(([name, { kind }]) => [name, kind]));
  expect([effect, kinds]).toMatchObject([
    'send',
    { 'guests.boss.mail': 'email', roomId: 'id:room', body: 'text', urgent: 'data' },
  ]);
  expect(kinds).not.toHaveProperty(['where\nto']);
});
