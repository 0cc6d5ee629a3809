import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { deciderAt } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
// Folders that each hold a `node` and an `npm`, oldest first. '' stands for the PATH.
const TOOLCHAINS = (process.env.ZONEGATE_TEST_NODES ?? '').split(delimiter);
// Git's own scripts call the last three.
const PROGRAMS = ['node', 'npm', 'sh', 'git', 'sed', 'basename', 'uname'];

/** Someone who has that Node, no compiler and no Python. */
function userWith(toolchain, settings = {}) {
  const folder = scratchFolder();
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  const places = [toolchain, ...process.env.PATH.split(delimiter)].filter(Boolean);
  for (const name of PROGRAMS) symlinkSync(places.map((place) => join(place, name)).find(existsSync), join(bin, name));
  // The npm that runs these tests passes its own settings down.
  const outside = Object.entries(process.env).filter(([name]) => !/^(npm_|ZONEGATE_)/.test(name));
  const env = {
    ...Object.fromEntries(outside),
    PATH: bin,
    npm_config_prefix: folder,
    npm_config_prefer_offline: 'true',
    ZONEGATE_HOME: join(folder, 'home'),
    ZONEGATE_PASSPHRASE: 'test',
    ZONEGATE_PORT: '0',
    ...settings,
  };
  const user = { cwd: folder, run, output, serve, clone };

  function run(program, ...args) {
    return promisify(execFile)(program, args, { cwd: user.cwd, env });
  }

  async function output(...command) {
    return (await run(...command)).stdout.trim();
  }

  /** Starts a command in a process group of its own, as a terminal does, and waits for the sidecar. */
  async function serve(program, ...args) {
    const child = spawn(program, args, { cwd: user.cwd, env, detached: true });
    const log = text(child.stderr);
    let isOver = false;
    const closed = once(child, 'close').then(() => (isOver = true));
    onTestFinished(() => void (isOver || process.kill(-child.pid, 'SIGKILL')));
    const stopped = async () => {
      await expect.poll(() => isOver, { timeout: 20_000 }).toBe(true);
      expect(await log).toContain('"stopped"');
    };
    for await (const line of createInterface(child.stdout)) {
      if (line.includes('listening')) return { url: line.split(' ').at(-1), pid: child.pid, stopped };
    }
    await closed;
    throw new Error(`The sidecar did not start: ${await log}`);
  }

  /** Enters a copy of the working tree. */
  function clone() {
    user.cwd = join(folder, 'clone');
    const files = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' });
    for (const file of files.split('\0')) {
      if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(user.cwd, file));
    }
  }

  return user;
}

async function expectToWork(user, zonegate = 'zonegate') {
  const { url, pid, stopped } = await user.serve(zonegate, 'serve');
  await user.run(zonegate, 'grant', '--tool', 'send_email', '--email', 'ann@acme.example');
  const decide = deciderAt(url, await user.output(zonegate, 'token', 'create'));
  expect([
    await decide('send_email', { to: 'ann@acme.example' }),
    await decide('send_email', { to: 'eve@other.example' }),
  ]).toEqual(['allow', 'ask']);
  await user.run(zonegate, 'policy', 'init', join(scratchFolder(), 'policy'));
  expect((await fetch(`${url}/console`)).ok).toBe(true);
  process.kill(pid, 'SIGTERM');
  await stopped();
}

async function pack() {
  const folder = scratchFolder();
  // The tests have built it already, and others are running from that build.
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder];
  const { stdout } = await promisify(execFile)('npm', args, { cwd: ROOT });
  return join(folder, stdout.trim().split('\n').at(-1));
}

describe.each(TOOLCHAINS)('with the Node in "%s" and no compiler', (toolchain) => {
  test('a clone links, starts, stops and plays the demo with scripts blocked', async () => {
    const user = userWith(toolchain, { npm_config_ignore_scripts: 'true' });
    user.clone();
    await user.run('npm', 'ci');
    await user.run('npm', 'link');

    const terminated = await user.serve('npm', 'start');
    process.kill(terminated.pid, 'SIGTERM');
    await terminated.stopped();
    const interrupted = await user.serve('npm', 'start');
    process.kill(-interrupted.pid, 'SIGINT');
    await interrupted.stopped();

    await expectToWork(user);

    if (toolchain === TOOLCHAINS.at(-1)) appendFileSync(join(user.cwd, 'src/version.ts'), '// changed\n');
    const demo = await user.run('npm', 'run', 'demo');
    expect(demo.stdout).toContain('untrusted_origin');
    expect(demo.stderr.includes('hook.cjs'), 'built again').toBe(toolchain === TOOLCHAINS.at(-1));
  });

  test('a tarball installs globally', async () => {
    const user = userWith(toolchain);
    await user.run('npm', 'install', '--global', await pack());
    await expectToWork(user);
  });
});

describe('with the newest Node and no compiler', () => {
  const toolchain = TOOLCHAINS.at(-1);

  test('a clone that is installed globally says what it lacks', async () => {
    const user = userWith(toolchain, { npm_config_ignore_scripts: 'true' });
    user.clone();
    await user.run('npm', 'install', '--global', '.');
    await expect(user.run('zonegate', 'hook', 'claude-code')).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Run "npm ci"'),
    });
  });

  test('a project installs it from a git URL', async () => {
    const user = userWith(toolchain);
    writeFileSync(join(user.cwd, 'package.json'), '{}');
    const commit = await user.output('git', '-C', ROOT, 'rev-parse', 'HEAD');
    await user.run('npm', 'install', '--allow-git=root', `git+file://${ROOT}#${commit}`);
    await expectToWork(user, 'node_modules/.bin/zonegate');
    await user.run('node', '-e', 'import("zonegate/client")');
  });
});
