import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { HOSTS } from '../../src/cli/hosts/installs.js';
import { defaultBundle } from '../../src/policy/bundle.js';
import { failures, userWith } from './setup-user.js';

const OWN = { hooks: [{ type: 'command', command: 'say hello' }] };
const env = { CODEX_HOME: '', GEMINI_CLI_HOME: '' };

test.each([
  ['codex', '.codex/hooks.json', '', '.codex/rules/zonegate.rules'],
  ['gemini', '.gemini/settings.json', '// Mine\n', '.gemini/policies/zonegate.toml'],
])("setup %s keeps the user's own, and --undo leaves no rule behind", async (host, path, comment, rules) => {
  const own = { hooks: { SessionStart: [OWN] }, ...(host === 'gemini' && { advanced: { ignoreLocalEnv: false } }) };
  const original = `${comment}${JSON.stringify(own, null, 2)}\n`;
  const { cli, folder, file } = userWith(path, original);
  Object.assign(cli.env, env);
  const setup = async (...flags) => (await cli.run(['setup', host, '--no-grant', ...flags])).stderr;
  expect(await setup()).toContain('sandbox');
  expect(await setup()).toContain('Nothing changed');
  expect(parse(readFileSync(file, 'utf8')).hooks.SessionStart).toEqual([OWN, expect.anything()]);

  writeFileSync(join(folder, rules), '');
  expect((await failures(cli)).join()).toContain('is missing or has changed');
  await setup('--no-sandbox');
  expect(existsSync(join(folder, rules))).toBe(false);
  await setup('--sandbox');
  expect(existsSync(join(folder, rules))).toBe(true);
  await setup('--undo');
  expect(existsSync(join(folder, rules))).toBe(false);
  expect(readFileSync(file, 'utf8')).toBe(original);
});

test("setup says that it cannot confine inside Gemini CLI's own sandbox", async () => {
  const { cli, folder } = userWith('.gemini/settings.json', '{"tools": {"sandbox": "docker"}}');
  expect((await cli.run(['setup', 'gemini', '--no-grant'], { env })).stderr).toContain('own sandbox is on');
  expect(existsSync(join(folder, '.gemini/policies'))).toBe(false);
});

test("Gemini CLI's hook says something when Node dies without a word, since silence lets the call run", () => {
  const settings = {};
  HOSTS.gemini.configure(settings, '/gemini.json');
  const silent = settings.hooks.BeforeTool[0].hooks[0].command.replace(/^'[^']*'/, 'false');
  expect(spawnSync('bash', ['-c', silent], { encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('zonegate'),
  });
});

test.each(['codex', 'gemini'])('every tool of the everyday grant of %s is declared', (host) => {
  const { tools } = defaultBundle().declarations;
  expect(HOSTS[host].everyday.flatMap((grant) => grant.tools).filter((tool) => !tools[tool])).toEqual([]);
});
