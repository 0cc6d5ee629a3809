import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { prose } from './sizes.js';
import { percentile, show, timed } from './support/measure.js';
import { scratch, startServer } from './support/processes.js';
import { MAIN, requests } from './support/zonegate.js';

async function medianOf(work, runs = 5) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timed(() => work(run)));
  return percentile(times, 0.5);
}

/** Whole commands and the other endpoints, against a running sidecar that has seen a few thousand checks. */
export async function commands() {
  const env = { ZONEGATE_HOME: join(scratch, 'commands'), ZONEGATE_PASSPHRASE: 'bench', ZONEGATE_LOG_LEVEL: 'warn' };
  const server = await startServer(process.execPath, (port) => [MAIN, 'serve', '--port', port], {
    readyPath: '/readyz',
    env,
  });
  const zonegate = (...args) =>
    execFileSync(process.execPath, [MAIN, ...args], { env, stdio: 'pipe', encoding: 'utf8' }).trim();
  const headers = { authorization: `Bearer ${zonegate('token', 'create')}` };
  async function post(path, body) {
    const response = await fetch(server.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const ids = [];
  for (const request of requests) ids.push((await post('/v1/check', request)).id);

  const rows = {};
  for (const argsOf of [
    () => ['--help'],
    () => ['token', 'create'],
    () => ['grant', '--tool=ping'],
    () => ['grant', 'list'],
    (run) => ['trust', `Mail user${run}@acme.example`],
    () => ['audit', '--denied'],
    (run) => ['explain', ids[run]],
    () => ['trace', 'ann1@acme.example'],
    () => ['approvals'],
    (run) => ['approve', ids[run]],
    () => ['policy', 'status'],
    () => ['memory', 'list'],
    (run) => ['backup', join(scratch, `backup-${run}`)],
  ]) {
    const name = argsOf(0)
      .filter((word) => /^(--help|[a-z]+)$/.test(word))
      .slice(0, 2)
      .join(' ');
    rows[`zonegate ${name}`] = { ms: await medianOf((run) => zonegate(...argsOf(run))) };
  }
  for (const bytes of [200, 10_000, 900_000]) {
    const messages = Array.from({ length: 3 }, () => prose(bytes));
    const report = (run) => post('/v1/events', { session: `user-${run}`, type: 'user_message', text: messages[run] });
    rows[`a user message of ${bytes} bytes`] = { ms: await medianOf(report, 3) };
  }
  show('Commands and user messages', rows);
  await server.stop();
}
