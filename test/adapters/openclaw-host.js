import { execFile, fork, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { stoppedUrl } from './support.js';
import { fakeTelegram } from './telegram.js';

export const OWNER = 1001;
const PATIENCE = { timeout: 150_000, interval: 250 };

/**
 * A model on loopback. A script is a list of steps: `[tool, args]`, or the text of the last reply. It starts when its
 * name shows in a prompt, and `results` gathers what its calls returned.
 */
async function scriptedModel() {
  const scripts = new Map();
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end('{"data":[{"id":"m"}]}');
    const { messages } = await json(request);
    const prompts = JSON.stringify(messages.filter(({ role }) => role === 'user'));
    const [name, script] = [...scripts].findLast(([name, { done }]) => !done && prompts.includes(name)) ?? [];
    const idOf = (index) => `${name}x${index}`.replace(/\W/g, '');
    const resultOf = (_, index) => messages.find(({ tool_call_id }) => tool_call_id === idOf(index))?.content ?? [];
    if (script) script.results = script.steps.flatMap(resultOf);
    const step = script?.steps[script.results.length] ?? 'Done';
    const isCall = Array.isArray(step);
    if (script) script.done = !isCall;
    const call = isCall && {
      index: 0,
      id: idOf(script.results.length),
      type: 'function',
      function: { name: step[0], arguments: JSON.stringify(step[1]) },
    };
    const choices = [
      { delta: { role: 'assistant', ...(isCall ? { tool_calls: [call] } : { content: step }) } },
      { delta: {}, finish_reason: isCall ? 'tool_calls' : 'stop' },
    ];
    const chunks = choices.map((choice) => JSON.stringify({ id: 'c', model: 'm', choices: [{ index: 0, ...choice }] }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end([...chunks, '[DONE]'].map((chunk) => `data: ${chunk}\n\n`).join(''));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');

  function script(steps) {
    const name = `turn-${scripts.size}-`;
    const state = { steps, results: [], done: false };
    scripts.set(name, state);
    return { name, results: () => vi.waitUntil(() => state.done && state.results, PATIENCE) };
  }
  return { url: `http://127.0.0.1:${server.address().port}/v1`, script };
}

/** Real OpenClaw, offline, with `folder` as its user's home. Its mail program only appends to `outbox`. */
export async function openClawIn(folder) {
  const prefix = process.env.ZONEGATE_TEST_OPENCLAW;
  if (!prefix)
    throw new Error('Set $ZONEGATE_TEST_OPENCLAW to a folder with node_modules/openclaw and node/bin/node (24)');
  const [workspace, bin, outbox, config] = ['.openclaw/workspace', 'bin', 'outbox', '.openclaw/openclaw.json'].map(
    (path) => join(folder, path),
  );
  for (const path of [workspace, bin]) mkdirSync(path, { recursive: true });
  writeFileSync(join(bin, 'himalaya'), `#!/bin/sh\ncat >> '${outbox}'\necho Sent\n`, { mode: 0o755 });

  const model = await scriptedModel();
  const telegram = await fakeTelegram();
  const port = Number(new URL(await stoppedUrl()).port);
  const models = [{ id: 'm', name: 'm', contextWindow: 200_000, maxTokens: 4096 }];
  const settings = {
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: 'off' } },
    logging: { file: join(folder, 'openclaw.log') },
    gateway: { mode: 'local', bind: 'loopback', port, auth: { mode: 'token', token: randomUUID() } },
    models: {
      catalogRefresh: { enabled: false },
      providers: { mock: { baseUrl: model.url, apiKey: 'x', api: 'openai-completions', models } },
    },
    agents: { defaults: { model: { primary: 'mock/m' }, workspace, skipBootstrap: true } },
    tools: { exec: { pathPrepend: [bin] } },
    channels: { telegram: { botToken: '9:test', apiRoot: telegram.apiRoot, dmPolicy: 'open', allowFrom: ['*'] } },
    commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
    plugins: { allow: ['memory-core', 'telegram'] },
  };
  writeFileSync(config, JSON.stringify(settings));

  const node = join(prefix, 'node/bin/node');
  const main = join(prefix, 'node_modules/openclaw/openclaw.mjs');
  const flags = ['OPENCLAW_OFFLINE', 'OPENCLAW_NO_AUTO_UPDATE', 'OPENCLAW_DISABLE_BONJOUR', 'DO_NOT_TRACK'];
  const env = {
    ...Object.fromEntries(flags.map((flag) => [flag, '1'])),
    HOME: folder,
    PATH: `${bin}:${prefix}/node/bin:/usr/bin:/bin`,
  };
  const run = async (...args) => (await promisify(execFile)(node, [main, ...args], { env, cwd: folder })).stdout;
  const call = async (method, params) =>
    JSON.parse(
      await run('gateway', 'call', method, '--json', '--timeout', '120000', '--params', JSON.stringify(params)),
    );

  async function start() {
    const gateway = spawn(node, [main, 'gateway', 'run'], { env, cwd: folder, detached: true, stdio: 'ignore' });
    const closed = once(gateway, 'close');
    onTestFinished(async () => {
      process.kill(-gateway.pid, 'SIGKILL');
      await closed;
    });
    await vi.waitUntil(
      () =>
        fetch(`http://127.0.0.1:${port}/readyz`).then(
          ({ ok }) => ok,
          () => false,
        ),
      PATIENCE,
    );
  }

  async function connectOwner() {
    const sdk = join(prefix, 'node_modules/openclaw/dist/plugin-sdk/gateway-runtime.js');
    const args = [sdk, `ws://127.0.0.1:${port}`, settings.gateway.auth.token];
    const child = fork(new URL('openclaw-operator.js', import.meta.url), args, { execPath: node, execArgv: [], env });
    onTestFinished(() => child.kill('SIGKILL'));
    const events = [];
    child.on('message', (event) => events.push(event));
    const next = async (name, fits = () => true) => {
      const found = await vi.waitUntil(
        () => events.find(({ event, payload }) => event === name && fits(payload)),
        PATIENCE,
      );
      return events.splice(events.indexOf(found), 1)[0].payload;
    };
    await next('connected');
    return { next, send: (method, params) => child.send({ method, params }) };
  }

  return { workspace, outbox, script: model.script, start, run, call, connectOwner, telegram };
}
