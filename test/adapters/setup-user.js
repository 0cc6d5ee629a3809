import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cliIn } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

export function userWith(path, text) {
  const folder = join(scratchFolder(), "it's me");
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o640 });
  const cli = cliIn(folder, { HOME: folder, CLAUDE_CONFIG_DIR: '' });
  return { cli, folder, file, settings: () => JSON.parse(readFileSync(file, 'utf8')) };
}

export const failures = async (cli) =>
  JSON.parse((await cli.run(['doctor', '--json'])).stdout).flatMap(({ ok, detail }) => (ok ? [] : detail));
