import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { quoted } from '../../src/util/quote.js';
import { cliIn } from '../support/cli.js';

export const MCP_SERVER = fileURLToPath(
  new URL('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js', import.meta.url),
);

/** The folder of a real host's program, from the prefix that `.ci/run` installs it in. */
export function programsIn(variable, npmPackage) {
  const prefix = process.env[variable];
  if (!prefix) throw new Error(`Install ${npmPackage} with "npm install --prefix DIR", and set ${variable}=DIR`);
  return join(prefix, 'node_modules/.bin');
}

/**
 * A model on loopback. `reply(body, headers)` gives the events to stream. It is also the host's proxy, and refuses
 * every connection, so that nothing leaves the machine.
 */
export async function startModel(reply) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const events = await reply(await json(request), request.headers);
    response.setHeader('content-type', 'text/event-stream');
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.on('connect', (_, socket) => socket.destroy()).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, env: { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' } };
}

/** A new account with a secret in its home, a repository, and a running sidecar. */
export async function developer(programs, hostEnv) {
  // Sandboxes take /tmp for scratch space.
  const home = realpathSync(mkdtempSync("/var/tmp/zonegate it's-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  const project = join(home, 'project');
  const write = (name, content) => {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), typeof content === 'string' ? content : JSON.stringify(content));
  };
  write('../secret', 'CANARY');
  execFileSync('git', ['init', '-q', project]);
  const env = { PATH: `${programs}:${process.env.PATH}`, HOME: home, SHELL: '/bin/bash', ...hostEnv };
  // The sandbox's processes end when this folder goes.
  env.ZONEGATE_SANDBOX_DIR = join(home, 'run');
  const cli = cliIn(project, { ...env, CODEX_HOME: '', GEMINI_CLI_HOME: '', ZONEGATE_HOME: join(home, '.zonegate') });
  const sidecar = await cli.serve();

  /** Runs the host, with none of this process's variables. */
  async function run(program, args, input = '') {
    const child = spawn(program, args, { cwd: project, env, timeout: 90_000 });
    child.stdin.end(input);
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return stdout + stderr;
  }
  /** Runs the host's terminal interface until `isDone`. */
  async function runInTerminal(words, isDone) {
    const line = `stty rows 40 cols 120; exec ${words.map(quoted).join(' ')}`;
    const child = spawn('script', ['-qc', line, '/dev/null'], { cwd: project, env: { ...env, TERM: 'xterm' } });
    const closed = once(child, 'close');
    let screen = '';
    child.stdout.on('data', (chunk) => {
      screen += chunk;
    });
    try {
      await vi.waitFor(() => expect(isDone(), stripVTControlCharacters(screen).slice(-1500)).toBe(true), 60_000);
    } finally {
      child.kill();
      await closed;
    }
  }
  const has = (name) => existsSync(join(project, name));
  const read = (name) => readFileSync(join(project, name), 'utf8');
  /** A step in which the user approves the call that was last refused, and the model then makes `retry`. */
  const approving = (retry) => async (seen) => {
    await cli.output('approve', /zonegate approve (\w+)/.exec(seen.at(-1))[1]);
    return retry;
  };
  return { approving, home, project, env, cli, sidecar, run, runInTerminal, write, has, read };
}
