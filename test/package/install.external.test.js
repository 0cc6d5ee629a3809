import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { deciderAt } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout.trim();

const SOURCES = {
  'a packed tarball': async (folder) => {
    // The tests have built it already, and others are running from that build.
    const name = await run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder], {
      cwd: ROOT,
    });
    return join(folder, name.split('\n').at(-1));
  },
  'a git URL': async () => `git+file://${ROOT}#${await run('git', ['rev-parse', 'HEAD'], { cwd: ROOT })}`,
};

test.each(Object.keys(SOURCES))(
  'installed from %s, it serves and checks with only Node on the PATH',
  async (source) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'package.json'), '{}');
    await run('npm', ['install', await SOURCES[source](cwd)], { cwd });
    mkdirSync(join(cwd, 'bin'));
    symlinkSync(process.execPath, join(cwd, 'bin/node'));
    const env = { PATH: join(cwd, 'bin'), ZONEGATE_HOME: join(cwd, 'home'), ZONEGATE_PASSPHRASE: 'test' };
    const program = join(cwd, 'node_modules/.bin/zonegate');
    const zonegate = (...args) => run(program, args, { cwd, env });

    const sidecar = spawn(program, ['serve', '--port', '0'], { env });
    onTestFinished(() => void sidecar.kill('SIGKILL'));
    const url = String(await once(sidecar.stdout, 'data'))
      .trim()
      .split(' ')
      .at(-1);
    await zonegate('grant', '--tool', 'send_email', '--email', 'ann@acme.example');
    const decide = deciderAt(url, await zonegate('token', 'create'));
    expect([
      await decide('send_email', { to: 'ann@acme.example' }),
      await decide('send_email', { to: 'eve@other.example' }),
    ]).toEqual(['allow', 'ask']);

    await zonegate('policy', 'init', 'policy');
    expect((await fetch(`${url}/console`)).ok).toBe(true);
    expect(await run('node', ['-e', 'import("zonegate/client").then(() => console.log("ok"))'], { cwd, env })).toBe(
      'ok',
    );
  },
);
