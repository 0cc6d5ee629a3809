import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { commandLine, garbledLine, STUBS } from './lines.js';
import { analyze, scratch, shipped } from './support.js';

const RUNS = Number(process.env.RUNS ?? 1500);
const SEED = Number(process.env.SEED ?? 1);
const FILES = ['a.txt', 'b.txt', 'sub/c.txt', 'sub/sub/d.txt'];

const real = (name) => ({ symlink: execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim() });
const stub = (name) => `#!/bin/sh
printf '%s\\0' ${name} "$PWD" "$@" >"$LOG/$$"
${name === 'post' ? 'cat >"$LOG/$$.input"' : ''}
exit ${name === 'no' ? 1 : 0}
`;
const root = scratch({
  ...Object.fromEntries(STUBS.map((name) => [`bin/${name}`, stub(name)])),
  ...Object.fromEntries(['bash', 'env', 'timeout', 'cat'].map((name) => [`bin/${name}`, real(name)])),
});
afterAll(() => rmSync(root, { recursive: true }));

const programs = {
  ...shipped,
  ...Object.fromEntries(STUBS.map((name) => [name, { effect: 'write', operands: 'path' }])),
  post: { effect: 'send', stdin: 'mail' },
};

let count = 0;

/** Analyzes a line in a fresh folder, then lets bash run it there with little but the stubs on its PATH. */
function compare(line) {
  const home = join(root, String(count++));
  const [cwd, log] = [join(home, 'work'), join(home, 'log')];
  for (const folder of [join(cwd, 'sub/sub'), log]) mkdirSync(folder, { recursive: true });
  for (const file of FILES) writeFileSync(join(cwd, file), '');
  const before = new Set(readdirSync(cwd, { recursive: true }));
  const targets = analyze(line, cwd, programs);
  const env = { PATH: join(root, 'bin'), HOME: cwd, LOG: log };
  // A garbled loop may never end. `cat` waits for background jobs too, so that `timeout` is there to stop them all.
  spawnSync('timeout', ['-s', 'KILL', '1', 'bash', '--norc', '-c', 'bash --norc -c "$0" 2>&1 | cat', line], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  const records = readdirSync(log).map((name) => [name, readFileSync(join(log, name), 'utf8')]);
  const runs = records
    .filter(([name, text]) => text && !name.endsWith('.input'))
    .map(([, text]) => text.split('\0').slice(0, -1));
  const headers = records.filter(([name]) => name.endsWith('.input')).map(([, text]) => text.split('\n\n')[0]);
  const created = readdirSync(cwd, { recursive: true }).filter((name) => !before.has(name));
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  return {
    targets,
    ran: runs.map(([name]) => name),
    paths: [
      ...created.map((name) => join(cwd, name)),
      ...runs
        .filter(([name]) => name !== 'post')
        .flatMap(([, folder, ...words]) => words.map((word) => word && resolve(folder, word)))
        // A glob may match what the line itself has just made, which is a target in its own right.
        .filter((path) => path && !path.startsWith('/dev/fd/') && (created.length === 0 || !/[*?[]/.test(line))),
    ],
    recipients: headers.flatMap((text) =>
      [...text.matchAll(/^(?:To|Bcc): (\w+@x\.example)$/gm)].map(([, to]) => to.toLowerCase()),
    ),
  };
}

test.each([
  ['well-formed', commandLine],
  ['garbled', garbledLine],
])('in %s lines, bash runs no program and reaches no file or recipient unseen', (_, lines) => {
  const seen = { programs: 0, clear: 0 };
  const property = fc.property(lines, (line) => {
    const { targets, ran, paths, recipients } = compare(line);
    const isRefusedWhole = targets.some(({ invalid, words }) => invalid || words?.length === 0);
    if (isRefusedWhole) return;
    seen.programs += ran.length;
    const isClear = targets.every(({ opaque, expanded }) => !opaque || expanded);
    const runsUnknownCode = targets.some(
      ({ opaque, words }) => opaque && /^(?:bash|eval|env|command|timeout)$/.test(words[0]),
    );
    if (!runsUnknownCode) expect(targets.map(({ words }) => words?.[0])).toEqual(expect.arrayContaining(ran));
    if (!isClear) return;
    seen.clear++;
    expect(targets.map(({ value }) => value)).toEqual(expect.arrayContaining([...paths, ...recipients]));
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS });
  // Calling every line opaque would pass the above.
  expect(seen.clear).toBeGreaterThan(RUNS / 8);
  expect(seen.programs).toBeGreaterThan(RUNS / 4);
});
