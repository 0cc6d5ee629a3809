import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { cliIn } from '../support/cli.js';
import { freePort } from '../support/postgres.js';
import { eventually } from './receivers.js';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';

/** otel-tui is the OpenTelemetry Collector with its own OTLP receiver, and a terminal as its exporter. */
async function startCollector(folder) {
  const [http, grpc] = [await freePort(), await freePort()];
  const line = `echo $$ > pid; stty cols 400 rows 150; exec otel-tui --host 127.0.0.1 --http ${http} --grpc ${grpc} --disable-internal-metrics`;
  const env = { ...process.env, HOME: folder, TERM: 'xterm', SHELL: '/bin/sh', AUTH_TOKEN: 'hush' };
  const child = spawn('script', ['-qec', line, '/dev/null'], { env, cwd: folder });
  // It outlives its terminal.
  onTestFinished(() => process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL'));
  let drawn = '';
  child.stdout.on('data', (chunk) => (drawn += chunk));
  const screen = () => stripVTControlCharacters(drawn);
  await eventually(() => expect(screen()).toContain('Traces'));
  return { url: `http://127.0.0.1:${http}`, screen, press: (keys) => child.stdin.write(keys) };
}

test("a real collector takes the log, and shows a decision under the caller's trace", async () => {
  const cli = cliIn(undefined, { ZONEGATE_OTLP_HEADERS: 'Authorization=Bearer%20hush' });
  const collector = await startCollector(cli.folder);
  const token = await cli.output('token', 'create', '--scope', 'host');
  const { url } = await cli.serve('--otlp-url', collector.url);
  await fetch(`${url}/v1/check`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, traceparent: `00-${TRACE}-00f067aa0ba902b7-01` },
    body: JSON.stringify({ session: 'main', tool: 'share', args: {} }),
  });
  collector.press('\t\t');
  // The columns are the trace, the service, the time and the severity.
  const row = new RegExp(`${TRACE}\\s*zonegate\\s*${new Date().getFullYear()}-[\\d: -]+WARN`);
  await eventually(() => expect(collector.screen()).toMatch(row));
});
