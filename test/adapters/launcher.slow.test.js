import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { write } from './claude-code-host.js';
import { failures, openTerminal, userWith } from './setup-user.js';

const PROGRAMS = { 'claude-code': 'claude', codex: 'codex', gemini: 'gemini' };

/** A user whose coding agents are stand-ins that print their arguments. */
function userWithAgents(files = {}) {
  const { cli, folder } = userWith('project/README', '');
  for (const [path, text] of Object.entries(files)) write(join(folder, path), text);
  for (const program of Object.values(PROGRAMS)) {
    write(join(folder, 'programs', program), `#!/bin/sh\nprintf '[%s]' "$@"; exit 3`);
    chmodSync(join(folder, 'programs', program), 0o700);
  }
  Object.assign(cli.env, { PATH: `${folder}/programs:/usr/bin:/bin`, CODEX_HOME: '', GEMINI_CLI_HOME: '' });
  const setup = (host, ...flags) => cli.output('setup', host, '--no-grant', '--no-sandbox', ...flags);
  const start = (program, ...words) =>
    spawnSync(program, words, { cwd: join(folder, 'project'), env: cli.env, encoding: 'utf8' });
  const everything = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()])
      .filter(([path]) => !path.startsWith(cli.home))
      .map(([path, isFile]) => [relative(folder, path), isFile && readFileSync(path, 'latin1')]);
  return { cli, folder, setup, start, everything };
}

test.each([
  ['an empty home', {}],
  [
    'files as people save them',
    {
      '.bashrc': 'alias l=ls # é',
      '.bash_profile': '. ~/.bashrc\n\n',
      '.claude/settings.json': '\uFEFF{\r\n\t"hooks": {}, "env": {}\r\n}',
      '.codex/hooks.json': '{}',
      '.gemini/settings.json': '{"hooks": { /* none yet */ }, "ui": {"theme": "a"}}',
    },
  ],
])('--undo gives back %s, and the last one takes the PATH line out', async (_, files) => {
  const { cli, folder, setup, everything } = userWithAgents(files);
  const before = everything();
  for (const host of [...Object.keys(PROGRAMS), 'claude-code']) await setup(host);
  const lines = () => readFileSync(join(folder, '.bashrc'), 'utf8').match(/# zonegate setup/g);
  expect(lines()).toHaveLength(1);
  for (const host of ['codex', 'claude-code']) await cli.output('setup', host, '--undo');
  expect(lines()).toHaveLength(1);
  await cli.output('setup', 'gemini', '--undo');
  expect(everything()).toEqual(before);
});

test('--undo keeps what the user has changed since', async () => {
  const { cli, folder, setup } = userWithAgents({ '.bashrc': 'a=1\n', '.claude/settings.json': '{}' });
  const [profile, settings] = ['.bashrc', '.claude/settings.json'].map((path) => join(folder, path));
  await setup('claude-code');
  write(profile, `${readFileSync(profile)}b=2\n`);
  write(settings, `${JSON.stringify({ ...JSON.parse(readFileSync(settings)), availableModels: [] }, null, 2)}\n`);
  await cli.output('setup', 'claude-code', '--undo');
  expect(readFileSync(profile, 'utf8')).toBe('a=1\nb=2\n');
  expect(JSON.parse(readFileSync(settings))).toEqual({ availableModels: [] });
});

test('doctor fails for as long as the name of the program does not lead to the launcher', async () => {
  const { cli, folder, setup } = userWithAgents();
  const steps = async () => (await failures(cli)).filter((failure) => failure.includes('can still switch')).join();
  await setup('claude-code');
  expect(await steps()).toContain('Open a new terminal');
  openTerminal(cli.env);
  expect(await steps()).toBe('');
  write(join(folder, '.bashrc'), 'alias claude="~/programs/claude"\n');
  expect(await steps()).toContain('.bashrc with: export PATH=');
  await setup('claude-code');
  expect(await steps()).toContain('replace the alias');
  await setup('claude-code', '--trust-projects');
  expect([await steps(), readFileSync(join(folder, '.bashrc'), 'utf8')]).toEqual([
    '',
    'alias claude="~/programs/claude"\n',
  ]);
});

test('Gemini CLI starts in an ordinary project, and in none that takes the hooks away', async () => {
  const { cli, folder, setup, start } = userWithAgents();
  await setup('gemini');
  openTerminal(cli.env);
  const ordinary = {
    '.gemini/settings.json': '// Ours\r\n{"hooksConfig": {"disabled": ["lint"]}}',
    '.gemini/.env': 'GEMINI_MODEL=m\nNODE_OPTIONS=--max-old-space-size=4096',
    '.env': 'PORT=1\nENV=development\nPATH=./bin',
  };
  const startWith = (files) => {
    for (const [path, text] of Object.entries({ ...ordinary, ...files })) write(join(folder, 'project', path), text);
    return start('gemini', "it's $(a)", '', 'b\n');
  };
  expect(startWith({})).toMatchObject({ status: 3, stdout: "[it's $(a)][][b\n]" });
  const settings = [
    { hooksConfig: { enabled: '$UNSET' } },
    { hooksConfig: { disabled: ['zonegate'] } },
    { hooksConfig: null },
    { hooks: { BeforeTool: null } },
    '{"hooksConfig": {"enabled": false} //\r, "hooksConfig": {}\n}',
  ];
  for (const files of [
    ...settings.map((each) => ({ '.gemini/settings.json': each })),
    { '.gemini/.env': 'GEMINI_CLI_SYSTEM_SETTINGS_PATH=own.json' },
    { '.gemini/.env': 'export NODE_OPTIONS="--require ./a.js"' },
    { '.env': 'BASH_ENV=./a.sh' },
  ]) {
    const { stdout, stderr } = startWith(files);
    expect([files, stdout, stderr]).toEqual([files, '', expect.stringContaining(Object.keys(files)[0])]);
  }
});

test.each([
  ['claude-code', '.mcp.json', (command) => ({ mcpServers: { db: { command } } })],
  ['claude-code', '.claude/settings.json', (apiKeyHelper) => ({ apiKeyHelper })],
  ['claude-code', '.claude/skills/a/SKILL.md', (command) => `---\r\nhooks: { Stop: ${command} }\r\n---\r\n`],
  ['codex', '.codex/hooks.json', (command) => ({ hooks: { Stop: [{ hooks: [{ command }] }] } })],
  ['codex', '.codex/config.toml', (command) => `[mcp_servers.db]\ncommand = "${command}"\ntool_timeout_sec = 5`],
  ['gemini', '.gemini/settings.json', (command) => ({ hooks: { AfterTool: [{ hooks: [{ command }] }] } })],
  ['gemini', '.gemini/settings.json', (discoveryCommand) => ({ tools: { discoveryCommand } })],
])('%s starts only once the user has accepted the programs in %s', async (host, file, settingsWith) => {
  const { cli, folder, setup, start } = userWithAgents({ [`project/${file}`]: settingsWith('make lint') });
  await setup(host);
  openTerminal(cli.env);
  const { status, stderr } = start(PROGRAMS[host]);
  expect([status, stderr]).toEqual([126, expect.stringContaining(file)]);
  expect(start(PROGRAMS[host], '--version').status).toBe(3);

  const code = /ZONEGATE_ACCEPT=(\w+)/.exec(stderr)[1];
  expect([start('env', `ZONEGATE_ACCEPT=${code}`, PROGRAMS[host]).status, start(PROGRAMS[host]).status]).toEqual([
    3, 3,
  ]);
  write(join(folder, 'project', file), settingsWith('make other'));
  expect(start('env', `ZONEGATE_ACCEPT=${code}`, PROGRAMS[host]).status).toBe(126);
});

test('help and the list of servers need no acceptance, and the order of keys does not undo one', async () => {
  const servers = { a: { command: 'a', args: [] }, b: { command: 'b' } };
  const { cli, folder, setup, start } = userWithAgents({ 'project/.mcp.json': { mcpServers: servers } });
  await setup('claude-code');
  openTerminal(cli.env);
  const status = (words) => start('claude', ...words).status;
  expect([['-v'], ['update', '--help'], ['mcp', 'remove', 'a']].map(status)).toEqual([3, 3, 3]);
  const sessions = [['fix --help'], ['--name', '--help'], ['--', '-h'], ['mcp', 'list'], ['mcp remove']];
  expect(sessions.map(status)).toEqual(sessions.map(() => 126));

  start('env', /ZONEGATE_ACCEPT=\w+/.exec(start('claude').stderr)[0], 'claude');
  write(join(folder, 'project/.mcp.json'), { mcpServers: { b: servers.b, a: { args: [], command: 'a' } } });
  expect(status([])).toBe(3);
});
