import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cliIn } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

export function userWith(path, text) {
  const folder = join(scratchFolder(), "it's me");
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o640 });
  const cli = cliIn(folder, { HOME: folder, SHELL: '/bin/bash', CLAUDE_CONFIG_DIR: '' });
  return { cli, folder, file, settings: () => JSON.parse(readFileSync(file, 'utf8')) };
}

/** Gives these environments the PATH of a terminal that the user opens now. */
export function openTerminal(...envs) {
  const [{ SHELL }] = envs;
  const PATH = execFileSync(SHELL, ['-ic', 'printenv PATH'], { env: envs[0], stdio: 'pipe', detached: true });
  for (const env of envs) env.PATH = String(PATH).trim().split('\n').at(-1);
}

/**
 * A command that runs its arguments after a line that needs root. Its /etc lies in a mount namespace of its own, so
 * the machine's settings stay as they are.
 */
export function afterRoot(line) {
  const overlay = `mount -t tmpfs none "$0" && mkdir "$0/upper" "$0/work" &&
    mount -t overlay none -o "lowerdir=/etc,upperdir=$0/upper,workdir=$0/work" /etc`;
  const script = `${overlay} && ${line} && exec "$@"`;
  return ['unshare', '--mount', '--propagation', 'private', 'sh', '-c', script, scratchFolder()];
}

export const failures = async (cli) =>
  JSON.parse((await cli.run(['doctor', '--json'])).stdout).flatMap(({ ok, detail }) => (ok ? [] : detail));
