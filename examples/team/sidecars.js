import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/**
 * Gives `play` the URLs of two sidecars that share a database, and `terminal`, which gives a function that runs
 * `zonegate` in a home of that name. The home `first` is the first sidecar's.
 */
export async function withTwoSidecars(settings, play) {
  const folder = mkdtempSync(join(tmpdir(), 'zonegate-team-'));
  const optionsFor = (name, more) => ({
    cwd: folder,
    env: { ZONEGATE_HOME: join(folder, name), ZONEGATE_PASSPHRASE: 'only for the example', ...more },
  });
  const terminal =
    (name, env) =>
    async (...args) =>
      (await promisify(execFile)(process.execPath, [cli, ...args], optionsFor(name, env))).stdout.trim();

  const sidecars = ['first', 'second'].map((name) => {
    const args = [cli, 'serve', '--port', '0', '--log-level', 'error'];
    const env = { ...process.env, ...settings, ...optionsFor(name).env };
    return spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  });
  const closed = Promise.all(sidecars.map((sidecar) => once(sidecar, 'close')));
  try {
    const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    await Promise.race([play({ urls: await Promise.all(sidecars.map(urlOf)), folder, terminal }), interrupted]);
  } finally {
    for (const sidecar of sidecars) sidecar.kill();
    await closed;
    rmSync(folder, { recursive: true });
  }
}

async function urlOf(sidecar) {
  for await (const line of createInterface(sidecar.stdout)) return line.split(' ').at(-1);
  throw new Error('A sidecar did not start');
}
