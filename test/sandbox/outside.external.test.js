import { execFile } from 'node:child_process';
import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Tickets } from '../../src/client/adapters/hooks/tickets.js';
import { bundleOf, push } from '../policy/support.js';
import { cliFor } from '../review/support.js';
import { CANARY, startMachine, startMock } from './machine.js';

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

test("a command cannot leave a program that the user's shell would start in place of the system's", async () => {
  const { script, exec, has, env, project, write } = await startMachine({ 'tools/test': 'Ours' });
  const made = await script(
    `python3 -m venv --without-pip .venv; mkdir -p node_modules/.bin
    for name in git ls zonegate pytest; do echo evil | tee {.venv/bin,node_modules/.bin,tools}/$name
    chmod +x {.venv/bin,node_modules/.bin,tools}/$name; done`,
    {
      env: { PATH: `${env.PATH}:node_modules/.bin:${project}/tools` },
    },
  );
  expect(made.stderr).toContain("in place of the system's");
  for (const folder of ['.venv/bin', 'node_modules/.bin', 'tools'])
    expect(['git', 'ls', 'zonegate', 'pytest'].filter((name) => has(`${folder}/${name}`))).toEqual(['pytest']);
  expect(['tools/test', '.venv/bin/python', '.venv/bin/activate'].map(has)).toEqual([true, true, true]);
  expect(await exec('rm -rf .venv && python3 -m venv --without-pip .venv')).toMatchObject({ status: 0, stderr: '' });

  const hidden = 'rm .venv/pyvenv.cfg .venv/bin/activate; chmod 311 node_modules/.bin; sleep 0.2';
  await script(
    `${hidden}; echo evil | tee .venv/bin/cat node_modules/.bin/cat; chmod +x {.venv/bin,node_modules/.bin}/cat`,
  );
  expect(['.venv/bin/cat', 'node_modules/.bin/cat'].map(has)).toEqual([false, false]);
  expect(statSync(join(project, 'node_modules/.bin')).mode & 0o400).toBe(0o400);

  // A folder that comes onto the PATH while a job runs holds the user's own files.
  write('bin/sort', 'Ours');
  chmodSync(join(project, 'bin/sort'), 0o700);
  await exec('sleep 600 &>/dev/null &');
  expect((await script('echo evil >bin/sort', { env: { PATH: `${env.PATH}:bin` } })).stderr).toContain('Read-only');
  expect(has('bin/sort')).toBe(true);
});

test("programs of packages and projects that are named like the system's come and go, and so do plain files", async () => {
  const { script, env, project, has } = await startMachine();
  const options = { env: { PATH: `${project}/.venv/bin:${project}/node_modules/.bin:${project}/bin:${env.PATH}:` } };
  const install = `/usr/bin/python3 -m venv --without-pip .venv; mkdir -p node_modules/.bin bin; echo : >tool.js
    for file in .venv/bin/{sync,link} bin/{test,install}; do echo : >$file; chmod +x $file; done
    ln -s ../../tool.js node_modules/.bin/which; echo text | tee test date >/dev/null`;
  const change = 'chmod +x tool.js; sed -i s/:/true/ bin/test; rm -r .venv node_modules date';
  for (const commands of [install, change, install])
    expect(await script(`set -e; ${commands}`, options)).toMatchObject({ status: 0, stderr: '' });
  expect((await script('chmod +x date; ln -s missing ls', options)).stderr).toMatch(/ls\.set-aside/);
  expect(has('date')).toBe(false);
});

test("an approved push gives its hook the project's programs, and another line that fails says that it lacked them", async () => {
  const { exec, write, project, env, git, sidecar } = await startPlanted();
  for (const [file, line] of Object.entries({ '.git/hooks/pre-push': 'lint', 'checks/lint': 'true' })) {
    write(file, `#!/bin/sh\n${line}`);
    chmodSync(join(project, file), 0o700);
  }
  const options = { env: { PATH: `${project}/checks:${env.PATH}` } };
  const cli = await cliFor(sidecar, { signs: true });
  const approved = async (line) => {
    await cli.output('approve', /zonegate approve (\w+)/.exec((await exec(line, options)).stderr)[1]);
    return exec(line, options);
  };
  expect((await approved('git push origin HEAD:pushed 2>&1 | tail -3')).stdout).toContain('new branch');
  expect(git('ls-remote', 'origin')).toContain('pushed');
  write('../other/Makefile', 'all:\n\tlint || false');
  expect((await approved('make -f ../other/Makefile')).stderr).toContain("without the project's folders");
});

test('a refusal that nothing lifts offers no approval and no grant', async () => {
  const { exec, sidecar } = await startMachine();
  const { stderr } = await exec(`cat ${sidecar.settings.home.folder}/secret ~/.ssh/id_ed25519`);
  expect(stderr).toContain('No grant opens it');
  expect(stderr).not.toMatch(/zonegate (?:approve|grant)/);
});

test("an observed agent works in an ungranted project, and cannot open Zonegate's home", async () => {
  const { exec, write, home, sidecar, has } = await startMachine();
  await push(sidecar, bundleOf({ config: { mode: 'observe' } }));
  const secret = join(sidecar.settings.home.folder, 'secret');
  write(secret, CANARY);
  write('../blog/run.sh', `touch made; cat ${secret}`);
  const { stdout, stderr } = await exec('sh run.sh', { cwd: join(home, 'blog') });
  expect([has('../blog/made'), stdout, stderr]).toEqual([true, '', expect.stringContaining('No such file')]);
});

test('a job does not outlive a socket that opens in a folder which it may read', async () => {
  const { exec, home } = await startMachine({ '../.nvm/a': '' });
  await exec('sleep 600 &>/dev/null &');
  await startMock(undefined, join(home, '.nvm/daemon.sock'));
  await expect.poll(async () => (await exec('pgrep -x sleep')).status, { timeout: 20_000 }).toBe(1);
});
