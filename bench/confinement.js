import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runConfined, runOutside, whyNoSandbox } from '../dist/sandbox/run.js';
import { percentile, show, timed } from './support/measure.js';
import { scratch, startServer } from './support/processes.js';
import { MAIN } from './support/zonegate.js';

const LINE = 'true';
const ROUNDS = 31;

/** A git repository with some instruction files, and `folders` folders of four files. */
function makeProject(project, folders) {
  for (let index = 0; index < folders; index++) {
    const folder = join(project, `package${index % 10}`, `part${index}`);
    mkdirSync(folder, { recursive: true });
    for (const name of ['a.ts', 'b.ts', 'c.ts', 'README.md']) writeFileSync(join(folder, name), '');
  }
  mkdirSync(join(project, '.claude'));
  for (const name of ['AGENTS.md', '.claude/settings.json', 'package0/AGENTS.md'])
    writeFileSync(join(project, name), '');
  execFileSync('git', ['init', '--quiet', project]);
}

async function succeeding(run) {
  if ((await run) !== 0) throw new Error('The command failed');
}

/** The same line with and without the sandbox, by turns. */
export async function confinement() {
  const why = await whyNoSandbox();
  if (why) throw new Error(`The benchmark needs the sandbox. ${why}`);
  const home = join(scratch, 'user');
  mkdirSync(home);
  const own = { HOME: home, ZONEGATE_SANDBOX_DIR: join(scratch, 'sessions') };
  const before = process.env;
  const env = { PATH: before.PATH, ...own, ZONEGATE_PASSPHRASE: 'bench', ZONEGATE_LOG_LEVEL: 'warn' };
  env.ZONEGATE_HOME = join(home, '.zonegate');
  const { url, stop } = await startServer(process.execPath, (port) => [MAIN, 'serve', '--port', port], {
    readyPath: '/readyz',
    env,
  });
  const node = (args, cwd) =>
    execFileSync(process.execPath, args, { cwd, env, stdio: 'pipe', encoding: 'utf8' }).trim();
  process.env = env;

  const columns = {};
  for (const folders of [100, 5000]) {
    const [cwd, agent] = [join(home, `project${folders}`), `agent${folders}`];
    makeProject(cwd, folders);
    node([MAIN, 'grant', '--workspace', cwd, '--agent', agent]);
    const token = node([MAIN, 'token', 'create', '--agent', agent]);
    Object.assign(env, { ZONEGATE_URL: url, ZONEGATE_TOKEN: token });
    // Folders that have only just changed are listed anew for each command, which is not how most of a project is.
    await sleep(2000);
    const command = { connection: { url, token }, session: 'bench', tool: 'shell', line: LINE, cwd };
    const ways = {
      outside: () => succeeding(runOutside(command)),
      confined: () => succeeding(runConfined(command)),
      'an empty Node program': () => node(['-e', '']),
      'zonegate exec, with its start and its check': () => node([MAIN, 'exec', '--session', 'bench', '--', LINE], cwd),
    };
    const first = await timed(ways.confined);
    const times = Object.fromEntries(Object.keys(ways).map((name) => [name, []]));
    for (let round = 0; round < ROUNDS; round++)
      for (const [name, way] of Object.entries(ways)) times[name].push(await timed(way));
    const median = (name) => percentile(times[name], 0.5);
    columns[`${folders} folders`] = {
      ...Object.fromEntries(Object.keys(ways).map((name) => [name, median(name)])),
      'added by confinement': median('confined') - median('outside'),
      'the same, between the fastest rounds': percentile(times.confined, 0) - percentile(times.outside, 0),
      "a session's first command": first,
    };
  }
  process.env = before;

  const rowOf = (name) => Object.fromEntries(Object.entries(columns).map(([size, column]) => [size, column[name]]));
  const names = Object.keys(Object.values(columns)[0]);
  show(`Milliseconds to run "${LINE}"`, Object.fromEntries(names.map((name) => [name, rowOf(name)])));
  await stop();
}
