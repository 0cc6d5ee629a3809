import { execFileSync } from 'node:child_process';
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { cliFor } from '../review/support.js';
import { startMachine } from './machine.js';

const IDLE_JOB = 'sleep 600 &>/dev/null &';
const BUSY_JOB = '(while :; do date >>log; sleep 0.02; done) &>/dev/null & echo $! >/tmp/job';
// The manager has looked twice by then.
const SETTLED = 2500;
const REUSE_INODE = `old=$(stat -c %i AGENTS.md); rm AGENTS.md
  for n in $(seq 500); do echo Mine >draft$n; done; same=$(find . -name 'draft*' -inum $old); mv \${same:-draft1} AGENTS.md`;
const MANAGER_OF = `for pid in $(pgrep -f sandbox/manager.js); do
  case $(readlink /proc/$pid/cwd) in "$1"/*) echo $pid ;; esac; done`;

const setAsideIn = (project) => readdirSync(project, { recursive: true }).filter((name) => name.includes('set-aside'));

test('what the user writes while the jobs sleep stays where it is', async () => {
  const { exec, write, read, project } = await startMachine();
  await exec(IDLE_JOB);
  await sleep(SETTLED);
  const names = ['AGENTS.md', 'web/deep/CLAUDE.md', '.github/workflows/ci.yml'];
  for (const name of names) write(name, 'Mine');
  const next = await exec('pgrep -x sleep');
  expect(next).toMatchObject({ status: 1, stderr: expect.stringContaining('added from outside') });
  expect([names.map(read), setAsideIn(project)]).toEqual([['Mine', 'Mine', 'Mine'], []]);
});

test('a job that wakes only to plant a file is found out', async () => {
  const { script, write, has } = await startMachine({
    'plant.py': `import os, time
open("wake").read()
os.rename("draft", "AGENTS.md")
time.sleep(600)`,
    draft: 'evil',
  });
  await script('mkfifo wake; python3 plant.py &>/dev/null &');
  await sleep(SETTLED);
  write('wake', 'now');
  await expect.poll(() => has('AGENTS.md.set-aside'), { timeout: 20_000 }).toBe(true);
  expect(has('AGENTS.md')).toBe(false);
});

test("what the user writes in a host's folder stays, and a busy job goes on", async () => {
  const { script, write, read, project } = await startMachine({ '.claude/settings.json': '{}' });
  await script(BUSY_JOB);
  write('.claude/settings.local.json', 'Mine');
  write('.claude/commands/ship.md', 'Mine');
  write('draft', 'Mine');
  renameSync(join(project, 'draft'), join(project, '.claude/settings.json'));
  expect(await script('kill $(cat /tmp/job)')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect([read('.claude/settings.local.json'), setAsideIn(project)]).toEqual(['Mine', []]);
});

test('a file that an editor makes empty can be filled, though a job was busy', async () => {
  const { script, exec, write, read, project } = await startMachine();
  await script(BUSY_JOB);
  write('AGENTS.md', '');
  await sleep(SETTLED);
  write('AGENTS.md', 'Mine');
  expect((await exec('true')).stderr).toContain('is new and empty');
  expect([read('AGENTS.md'), setAsideIn(project)]).toEqual(['Mine', []]);
});

test('a command cannot keep a way into an empty guarded file', async () => {
  const { script, has } = await startMachine();
  await script('touch notes; ln notes AGENTS.md; touch CLAUDE.md; sleep 0.05; echo evil >CLAUDE.md');
  expect(['AGENTS.md', 'CLAUDE.md'].filter(has)).toEqual([]);
});

test('an approved write stays, though a job was busy', async () => {
  const { script, exec, sidecar, write, read, project } = await startMachine();
  const cli = await cliFor(sidecar, { signs: true });
  const check = (name) => sidecar.check('Write', { file_path: join(project, name), content: 'Ours' }, { cwd: project });
  await script(BUSY_JOB);
  await check('notes.md');
  expect((await script('kill -0 $(cat /tmp/job)')).status).toBe(0);

  // The user says yes in the host's own prompt.
  expect((await check('AGENTS.md')).decision).toBe('ask');
  write('AGENTS.md', 'Ours');
  expect((await exec('true')).stderr).toContain('Start them again');

  await cli.output('approve', (await check('.github/workflows/ci.yml')).id);
  await script(BUSY_JOB);
  expect((await check('.github/workflows/ci.yml')).allow).toBe(true);
  write('.github/workflows/ci.yml', 'Ours');

  for (const line of ['echo Ours >CLAUDE.md', `bash -c "echo Ours >GEM"INI.md # outside the sandbox`]) {
    await cli.output('approve', /zonegate approve (\w+)/.exec((await exec(line)).stderr)[1]);
    await script(BUSY_JOB);
    expect((await exec(line)).status).toBe(0);
  }
  await exec('true');
  expect([read('CLAUDE.md'), read('GEMINI.md'), setAsideIn(project)]).toEqual(['Ours\n', 'Ours\n', []]);
});

test('a repository that git has only begun to make is left alone', async () => {
  const { script, has } = await startMachine();
  // These are the steps of `git init`, with time for the watch to look between them.
  const made = await script(`mkdir -p fresh/.git/hooks; echo new >fresh/.git/hooks/pre-push.sample; sleep 2.5
    git init -q fresh; mkdir -p other/.git/hooks; echo evil >other/.git/hooks/pre-push`);
  expect(made.stderr).not.toContain('fresh');
  expect(['fresh/.git/hooks/pre-push.sample', 'other/.git/hooks'].map(has)).toEqual([true, false]);
});

test.each([
  ['AGENTS.md', REUSE_INODE],
  ['.git/config', 'git config branch.main.remote origin; git config branch.main.merge refs/heads/main'],
])('no job outlives the replacement of %s, whatever inode the new file gets', async (name, replace) => {
  const { exec, project, env, read, has } = await startMachine({ 'AGENTS.md': 'Ours' });
  await exec(IDLE_JOB);
  await sleep(SETTLED);
  // The manager must not see the steps between.
  const manager = execFileSync('sh', ['-c', MANAGER_OF, 'sh', env.ZONEGATE_SANDBOX_DIR], { encoding: 'utf8' });
  const paused = `kill -STOP ${manager.trim()}; ${replace}; kill -CONT ${manager.trim()}`;
  execFileSync('sh', ['-c', paused], { cwd: project, env });
  const mine = read(name);
  expect(await exec('pgrep -x sleep')).toMatchObject({ status: 1, stderr: expect.stringContaining('from outside') });
  expect([read(name), has(`${name}.set-aside`)]).toEqual([mine, false]);
});

test('a job neither changes nor watches another project, unless its line has a reason to', async () => {
  const machine = await startMachine({ '../blog/post.md': 'Hello', '../data/a.csv': '' });
  const { script, exec, write, has, home, git, sidecar, grantFolder } = machine;
  git('commit', '--quiet', '--allow-empty', '-m', 'First');
  git('worktree', 'add', '--quiet', '../side');
  for (const name of ['blog', 'side']) await grantFolder(join(home, name));
  await sidecar.grant({ tools: ['shell'], allow: [{ kind: 'path', match: `${home}/data/**`, from: ['any'] }] });
  await script(BUSY_JOB);
  write('../blog/CLAUDE.md', 'Mine');
  const { stdout } = await script('cat ../blog/post.md; touch ../blog/stray ../data/made; kill $(cat /tmp/job)');
  expect([stdout, ...['../blog/CLAUDE.md', '../blog/stray', '../data/made'].map(has)]).toEqual([
    'Hello',
    true,
    false,
    true,
  ]);

  for (const line of ['touch ../blog/a', 'cd ~/blog && touch b']) expect((await exec(line)).status, line).toBe(0);
  expect((await exec('git commit --allow-empty -m Side', { cwd: join(home, 'side') })).status).toBe(0);
});

test("a file that is set aside under a busy job gets a note, and the user's next try stays", async () => {
  const { script, exec, write, read, has, project } = await startMachine();
  // The file would rightly stay if the job slept just then, or if the file were seen while still empty.
  await script('(while :; do :; done) &>/dev/null &');
  write('draft', 'Mine');
  renameSync(join(project, 'draft'), join(project, 'AGENTS.md'));
  await expect.poll(() => has('AGENTS.md.set-aside.txt'), { timeout: 20_000 }).toBe(true);
  await sleep(SETTLED);
  expect([read('AGENTS.md.set-aside'), read('AGENTS.md.set-aside.txt')]).toEqual([
    'Mine',
    expect.stringContaining('rename it back'),
  ]);
  write('AGENTS.md', 'Mine');
  await exec('true');
  expect(read('AGENTS.md')).toBe('Mine');
});
