import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Gives `play` the URL of a sidecar in a scratch folder, and a way to run `zonegate` commands on it. */
export async function withScratchSidecar(play) {
  const home = mkdtempSync(join(tmpdir(), 'zonegate-example-'));
  const env = { PATH: process.env.PATH, ZONEGATE_HOME: home, ZONEGATE_PASSPHRASE: 'only for the example' };
  const command = (...args) =>
    execFileSync(process.execPath, [cli, ...args], { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const sidecar = spawn(process.execPath, [cli, 'serve', '--port', '0', '--log-level', 'error'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [line] = await once(sidecar.stdout, 'data');
    await play({ url: String(line).trim().split(' ').at(-1), command });
  } finally {
    sidecar.kill();
    await once(sidecar, 'close');
    rmSync(home, { recursive: true });
  }
}
