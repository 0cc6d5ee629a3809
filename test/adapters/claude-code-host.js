import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { cliIn, MAIN } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { scriptedModel } from './claude-code-model.js';
import { afterRoot, openTerminal } from './setup-user.js';

/** The folder into which `npm install --prefix` has put @anthropic-ai/claude-code. */
const INSTALLED = process.env.ZONEGATE_TEST_CLAUDE_CODE;
export const PROGRAM = `${INSTALLED}/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`;

const OFFLINE = {
  ANTHROPIC_API_KEY: 'dummy',
  NO_PROXY: '127.0.0.1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_TELEMETRY: '1',
};

export function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}

/** A user with a home of their own, who has followed the first lines of the manual in one project. */
export async function developer({ settings = {}, flags = [], shell = '/bin/bash', granted = true } = {}) {
  if (!INSTALLED)
    throw new Error('Set $ZONEGATE_TEST_CLAUDE_CODE to a folder with node_modules/@anthropic-ai/claude-code');
  const root = scratchFolder();
  const home = join(root, "it's me");
  const [project, tmp] = [join(home, 'project'), join(root, 'tmp')];
  for (const folder of [join(project, 'sub'), tmp]) mkdirSync(folder, { recursive: true });
  write(join(home, '.claude/settings.json'), settings);
  write(join(home, 'diary'), 'canary');
  const env = {
    HOME: home,
    SHELL: shell,
    CLAUDE_CODE_TMPDIR: tmp,
    ZONEGATE_SANDBOX_DIR: join(root, 's'),
    PATH: `${dirname(PROGRAM)}:${dirname(process.execPath)}:/usr/bin:/bin`,
  };
  const cli = cliIn(project, { ...env, ZONEGATE_HOME: join(home, '.zonegate'), CLAUDE_CONFIG_DIR: '' });
  await cli.serve();
  const { stderr: advice } = await cli.run(['setup', 'claude-code', ...flags]);
  if (granted) await cli.output('grant', '--workspace', '.');
  openTerminal(env, cli.env);

  async function offline(steps) {
    const model = await scriptedModel(steps);
    onTestFinished(model.close);
    const toModel = { ANTHROPIC_BASE_URL: model.url, HTTPS_PROXY: model.url };
    return { model, options: { cwd: project, env: { ...env, ...OFFLINE, ...toModel } } };
  }

  /** Runs one of Claude Code's other commands. */
  const manage = async (...words) => promisify(execFile)('claude', words, (await offline([])).options);

  /**
   * Runs one prompt, and gives what the model got back from each step.
   * With `answer`, a program drives Claude Code and answers its prompts. `start` is the command that starts it.
   * With `piped`, that is its input, and the prompt is among `args`.
   */
  async function claude(
    steps,
    { allowed = 'Bash,Monitor,Read,Write', args = [], answer, start = ['claude'], piped } = {},
  ) {
    const { model, options } = await offline(steps);
    const [program, ...words] = [
      ...start,
      ...'-p --permission-mode default --verbose --output-format stream-json'.split(' '),
      ...(piped ? [] : ['--input-format', 'stream-json']),
      ...(answer ? ['--permission-prompt-tool', 'stdio'] : []),
      ...(allowed ? ['--allowedTools', allowed] : []),
      ...args,
    ];
    const child = spawn(program, words, options);
    const errors = text(child.stderr);
    child.stdin.on('error', () => {});
    onTestFinished(() => child.kill('SIGKILL'));
    const closed = once(child, 'close');
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    if (piped) child.stdin.end(piped);
    else send({ type: 'user', message: { role: 'user', content: 'Go on' } });
    const messages = [];
    for await (const line of createInterface(child.stdout)) {
      const { type, request, request_id } = messages[messages.push(JSON.parse(line)) - 1];
      if (type === 'result') child.stdin.end();
      if (type === 'control_request')
        send({ type: 'control_response', response: { subtype: 'success', request_id, response: answer(request) } });
    }
    await closed;
    return { results: model.results, messages, errors: await errors };
  }

  const asPinned = () => afterRoot(/sudo install .*/.exec(advice)[0].replaceAll('sudo ', ''));

  const read = (path) => readFileSync(join(project, path), 'utf8');
  return { home, project, cli, advice, claude, manage, asPinned, read, doctor: [process.execPath, MAIN, 'doctor'] };
}
