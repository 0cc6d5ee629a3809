import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { holdsPins, managedSettings, pinsFor } from '../../src/cli/hosts/claude-code-pins.js';
import { check } from '../../src/client/adapters/claude-code/check.js';
import { whyProjectEscapes } from '../../src/client/adapters/claude-code/project-settings.js';
import { wordsOfUser } from '../../src/client/adapters/claude-code/questions.js';
import { unwrap } from '../../src/client/adapters/claude-code/wrapped-line.js';
import { Tickets } from '../../src/client/adapters/hooks/tickets.js';
import { Zonegate } from '../../src/client/index.js';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { scratchFolder } from '../support/scratch.js';
import { startSidecar } from '../support/sidecar.js';
import { write } from './claude-code-host.js';

const asClaudeQuotes = (text) => `'${text.replaceAll("'", `'"'"'`)}'`;

test('no line passes for another, whatever it holds', () => {
  const part = fc.constantFrom("'", '"', '\\', '\n', ' && eval ', 'git push', ' && pwd -P >| ', '/x', ' < /dev/null');
  const property = fc.property(fc.array(part), (parts) => {
    const line = parts.join('');
    const script = `source '/a b/s.sh' || true && eval ${asClaudeQuotes(line)} < /dev/null && pwd -P >| /tmp/cwd`;
    expect(unwrap(script)).toMatchObject({ line, snapshot: '/a b/s.sh', cwdFile: '/tmp/cwd' });
  });
  fc.assert(property, { seed: 1 });
  expect(unwrap(`: && eval "make" && eval 'git push' && pwd -P >| /tmp/cwd`)).toBeUndefined();
});

test("a ticket serves one run of one line in one session, and never takes a confined call's place", () => {
  const connection = join(scratchFolder(), 'host.json');
  const tickets = new Tickets(connection, 'one');
  for (const call of ['a', 'b', 'c']) tickets.leave('make', call, { confined: call === 'b', asker: call });
  expect([tickets.take('make '), new Tickets(connection, 'two').take('make')]).toEqual([undefined, undefined]);
  tickets.dropUnused('b', { keepConfined: true });
  tickets.dropUnused('c');
  expect([1, 2, 3].map(() => tickets.take('make')?.asker)).toEqual(['b', 'a', undefined]);
});

test('a line is judged as confined only where the launcher will run it, and an allow spares plan mode', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant(workspaceGrant(sidecar.workspace));
  await sidecar.grant({ tools: ['ExitPlanMode'] });
  const connectionFile = join(sidecar.folder, 'host.json');
  write(connectionFile, { confine: true, hostPrompts: false });
  const session = new Zonegate({ url: sidecar.url, token: sidecar.token }).session('s', { cwd: sidecar.workspace });
  async function decide(more) {
    const input = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: 't', ...more };
    return (await check({ guard: 'g', session, input, connectionFile }))?.hookSpecificOutput.permissionDecision;
  }
  vi.stubEnv('CLAUDE_PROJECT_DIR', sidecar.workspace);
  vi.stubEnv('CLAUDE_CODE_SHELL_PREFIX', undefined);
  expect(await decide()).toBe('ask');
  vi.stubEnv('CLAUDE_CODE_SHELL_PREFIX', '');
  await expect(decide()).rejects.toThrow('outside the sandbox');
  vi.stubEnv('CLAUDE_CODE_SHELL_PREFIX', join(sidecar.folder, 'claude-code-shell'));
  expect(await decide()).toBe('allow');
  expect(await decide({ permission_mode: 'plan' })).toBeUndefined();
  expect(await decide({ tool_name: 'ExitPlanMode', tool_input: {} })).toBeUndefined();
});

test("a project's env is refused only where it acts before the sandbox", () => {
  const [project, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(project, join(elsewhere, 'link'));
  function escapes(env) {
    write(join(project, '.claude/settings.local.json'), `\uFEFF{"env":{},"env":${JSON.stringify(env)}}`);
    return whyProjectEscapes(project) !== undefined;
  }
  const paths = ['bin:/usr/bin', '/usr/bin:', `${project}/bin`, '/proc/self/cwd/bin', join(elsewhere, 'link')];
  const harmful = [...paths.map((PATH) => ({ PATH })), { ZDOTDIR: '.' }, { 'BASH_FUNC_exec%%': '() { :; }' }];
  expect(harmful.filter((env) => !escapes(env))).toEqual([]);
  expect(escapes({ PATH: `/opt/bin:${elsewhere}`, NODE_OPTIONS: '--no-warnings', BASH_ENV: '', CI: '1' })).toBe(false);
});

test('a later file of managed settings can take the pins away', () => {
  const [folder, pins] = [scratchFolder(), pinsFor('/launcher')];
  write(join(folder, 'managed-settings.json'), { disableAllHooks: true, env: { A: '1' } });
  write(join(folder, 'managed-settings.d/zonegate.json'), pins);
  expect(holdsPins(managedSettings(folder), pins)).toBe(true);
  write(join(folder, 'managed-settings.d/zz.json'), { env: { CLAUDE_CODE_SHELL_PREFIX: '' } });
  expect(holdsPins(managedSettings(folder), pins)).toBe(false);
});

test("of a question's result, only what a user chose or typed is theirs", () => {
  const result = { questions: ['q'], answers: { q: 'chosen' }, annotations: { q: { preview: 'p', notes: 'typed' } } };
  expect([wordsOfUser(result), wordsOfUser({ ...result, afkTimeoutMs: 60_000 })]).toEqual(['chosen\ntyped', '']);
});
