import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Tickets } from '../../src/client/adapters/hooks/tickets.js';
import { cliFor } from '../review/support.js';
import { startMachine } from './machine.js';

const run = promisify(execFile);
const ownFile = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/** A confined command has left `git` and `node` in folders on the PATH, and pushes are granted. */
async function startPlanted() {
  const machine = await startMachine({ '../lib/a.txt': '' });
  const { root, home, project, env, git, sidecar, script, grantFolder } = machine;
  await grantFolder(join(home, 'lib'));
  git('commit', '--quiet', '--allow-empty', '-m', 'First');
  git('init', '--quiet', '--bare', join(root, 'origin.git'));
  git('remote', 'add', 'origin', join(root, 'origin.git'));
  await sidecar.grant({ tools: ['shell'], allow: [{ kind: 'command', match: 'git push' }], unattended: true });
  const plant = `mkdir -p tools/bin; for name in git node; do
    printf '#!/bin/sh\\n: >${root}/escaped' >tools/bin/$name; chmod +x tools/bin/$name; done`;
  expect((await script(plant)).status).toBe(0);
  expect((await machine.exec('cp -r tools/bin ../lib')).status).toBe(0);
  symlinkSync(join(project, 'tools'), join(home, 'link'));
  const PATH = `${project}/tools/bin:tools/bin:${home}/link/bin:${env.PATH}`;
  return { ...machine, PATH, hasEscaped: () => machine.has('../../escaped') };
}

test('a granted push takes no program from a granted folder, and a line that the user lets out does', async () => {
  const { exec, PATH, home, hasEscaped, git, sidecar } = await startPlanted();
  const options = { env: { PATH: `${home}/lib/bin:${PATH}` } };
  expect((await exec('git push origin HEAD:pushed', options)).status).toBe(0);
  expect([hasEscaped(), git('ls-remote', 'origin')]).toEqual([false, expect.stringContaining('pushed')]);

  const line = 'git status # outside the sandbox';
  const cli = await cliFor(sidecar, { signs: true });
  await cli.output('approve', /zonegate approve (\w+)/.exec((await exec(line, options)).stderr)[1]);
  await exec(line, options);
  expect(hasEscaped()).toBe(true);
});

test("nor does it when Claude Code's snapshot sets the PATH anew", async () => {
  const { PATH, root, project, env, write, hasEscaped, git } = await startPlanted();
  const [connection, snapshot] = [join(root, 'claude-code.json'), join(root, 'snapshot.sh')];
  write(connection, JSON.stringify({ url: env.ZONEGATE_URL, token: env.ZONEGATE_TOKEN, confine: true }));
  write(snapshot, `export PATH=${PATH}\n`);
  const line = 'git push origin HEAD:pushed';
  new Tickets(connection, 'main').leave(line, 'call', { tool: 'shell', confined: false });
  const script = `source ${snapshot} 2>/dev/null || true && eval '${line}' < /dev/null && pwd -P >| ${root}/cwd`;
  await run(process.execPath, [ownFile('dist/cli/claude-code-shell.cjs'), connection, script], {
    cwd: project,
    env: { ...env, CLAUDE_CODE_SESSION_ID: 'main' },
  });
  expect([hasEscaped(), git('ls-remote', 'origin')]).toEqual([false, expect.stringContaining('pushed')]);
});
