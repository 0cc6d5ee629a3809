// Builds a clone whose build is missing or older than its source. An installed package has no source.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const at = (...path) => join(root, ...path);
const changedAt = (...path) => statSync(at(...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isStale() {
  // The build writes this file last.
  const builtAt = changedAt('dist/cli/hook.cjs');
  return readdirSync(at('src'), { recursive: true }).some((name) => changedAt('src', name) > builtAt);
}

function build() {
  if (!existsSync(at('node_modules/typescript'))) throw new Error('Run "npm ci" there first.');
  const { scripts } = JSON.parse(readFileSync(at('package.json'), 'utf8'));
  // Checking types takes two thirds of the time, and standard output may be a host's channel.
  execSync(scripts.build.replaceAll('tsc', 'tsc --noCheck'), {
    cwd: root,
    env: { ...process.env, PATH: at('node_modules/.bin') + delimiter + process.env.PATH },
    stdio: ['ignore', 2, 2],
  });
}

try {
  if (existsSync(at('src')) && isStale()) build();
} catch (error) {
  console.error(`zonegate: Cannot build the clone at ${root}: ${error.message}`);
  // Claude Code runs the tool after any status of its hook but 2.
  process.exit(process.argv[2] === 'hook' ? 2 : 1);
}
