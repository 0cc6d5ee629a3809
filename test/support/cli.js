import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './scratch.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The built CLI, with a scratch folder as its cwd and a home inside that. */
export function cliIn(folder = scratchFolder(), extraEnv = {}) {
  // `setup` would find the real shell profile by the last two.
  const outside = Object.entries(process.env).filter(
    ([name]) => !/^(?:ZONEGATE_|ZDOTDIR$|XDG_CONFIG_HOME$)/.test(name),
  );
  const home = join(folder, 'home');
  const env = {
    ...Object.fromEntries(outside),
    ZONEGATE_HOME: home,
    ZONEGATE_PASSPHRASE: 'correct horse',
    ...extraEnv,
  };
  const start = (args, more) => spawn(process.execPath, [MAIN, ...args], { cwd: folder, env: { ...env, ...more } });

  async function run(args, { input = '', env: more } = {}) {
    const child = start(args, more);
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  /** What a command prints. It throws unless the command succeeds. */
  async function output(...args) {
    const { status, stdout, stderr } = await run(args);
    if (status !== 0) throw new Error(`zonegate ${args.join(' ')} exited with ${status}: ${stderr}`);
    return stdout.trim();
  }

  /** Starts `zonegate serve` on a free port, until the end of the test. */
  async function serve(...args) {
    const child = start(['serve', '--port', '0', ...args]);
    const log = text(child.stderr);
    const closed = once(child, 'close');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await closed;
    });
    for await (const line of createInterface(child.stdout)) return { url: line.split(' ').at(-1), child, closed, log };
    throw new Error(`zonegate serve did not start: ${await log}`);
  }

  return { folder, home, env, run, output, serve };
}
