import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const children = new Set();
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'zonegate-bench-')));

process.on('SIGINT', () => process.exit(130));
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a server on a free loopback port, and waits until `readyPath` answers. */
export async function startServer(program, argsFor, { readyPath, env, stderr = 'inherit' }) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const began = performance.now();
  const child = spawn(program, argsFor(port), { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', stderr] });
  children.add(child);
  await once(child, 'spawn').catch(() => {
    throw new Error(`The benchmark needs ${program} on the PATH`);
  });
  while (
    !(await fetch(url + readyPath).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (child.exitCode !== null || performance.now() - began > 30_000) throw new Error(`${program} did not start`);
    await sleep(5);
  }
  const megabytes = (field) =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
  return {
    url,
    startMs: performance.now() - began,
    residentMb: () => megabytes('VmRSS'),
    peakMb: () => megabytes('VmHWM'),
    async stop() {
      child.kill();
      await once(child, 'close');
      children.delete(child);
    },
  };
}
