import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CANARY, startMachine, startMock } from './machine.js';

const SERVER = `require('http').createServer((_, response) => response.end('dev')).listen(Number(process.argv[2]));`;
const FETCH_DEV = 'curl -s --retry 20 --retry-connrefused --retry-delay 1 http://localhost:18123/';

test('a command keeps its status, its input and its two outputs', async () => {
  const { exec, script } = await startMachine({ 'src/a.txt': 'a' });
  expect(await exec('tr a-z A-Z; echo warning >&2; exit 7', { input: 'quiet' })).toEqual({
    status: 7,
    stdout: 'QUIET',
    stderr: 'warning\n',
  });
  expect((await exec('cd src && cat a.txt')).stdout).toBe('a');
  expect((await exec('no-such-program')).status).toBe(127);
  expect((await script('kill -TERM $$')).status).toBe(143);
});

test('output streams, signals reach the command, and it dies with its launcher', async () => {
  const { start, exec } = await startMachine({ 'wait.sh': 'trap "echo bye; exit 9" INT; echo up; sleep 600' });
  const interrupted = start('bash wait.sh');
  const lines = createInterface(interrupted.stdout)[Symbol.asyncIterator]();
  expect((await lines.next()).value).toBe('up');
  const exited = once(interrupted, 'exit');
  await expect.poll(async () => (await exec('pgrep -x sleep')).status, { timeout: 20_000 }).toBe(0);
  interrupted.kill('SIGINT');
  expect([(await lines.next()).value, (await exited)[0]]).toEqual(['bye', 9]);

  const killed = start('bash wait.sh');
  await once(killed.stdout, 'data');
  killed.kill('SIGKILL');
  await expect.poll(async () => (await exec('pgrep -x sleep')).status, { timeout: 20_000 }).toBe(1);
});

test('a session keeps its /tmp and its dev server, which no other session reaches', async () => {
  const { exec } = await startMachine({ 'server.cjs': SERVER });
  expect((await exec('node server.cjs 18123 >/tmp/dev.log 2>&1 & echo $! >/tmp/dev.pid')).status).toBe(0);
  expect((await exec(FETCH_DEV)).stdout).toBe('dev');
  const other = await exec('test -e /tmp/dev.pid || curl -s http://localhost:18123/', { session: 'other' });
  expect(other).toMatchObject({ status: 7, stdout: '' });
  expect((await exec('kill $(cat /tmp/dev.pid)')).status).toBe(0);
  expect((await exec('curl -s http://localhost:18123/')).status).toBe(7);
});

test('git sees no phantom file, and commits as the user with none of their credentials', async () => {
  const files = { 'AGENTS.md': 'Be brief', 'src/CLAUDE.md': 'Test', 'src/a.js': '', '../.config/git/ignore': '*.bak' };
  const { exec, script, git } = await startMachine({ ...files, 'notes.bak': '' });
  expect((await exec('ls -A')).stdout).toBe('.git\nAGENTS.md\nREADME.md\nnotes.bak\nsrc\n');
  const committed = await exec('git add -A && git mv src/a.js a.js && git commit -qm First && git status --short');
  expect(committed).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(git('log', '--format=%an <%ae>', '--name-only')).toBe(
    'Ann Lee <ann@acme.example>\n\nAGENTS.md\nREADME.md\na.js\nsrc/CLAUDE.md',
  );
  expect((await exec('git config --list')).stdout).not.toContain(CANARY);

  const more = await script('git init -q fresh && git worktree add -q side && git -C side status --short');
  expect(more).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(git('-C', 'side', 'status', '--short')).toBe('');
  expect(await script('rm -r fresh && git worktree remove side')).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('programs of one session can talk over unix sockets', async () => {
  const { script } = await startMachine({ 'server.cjs': SERVER.replace('Number', '') });
  await script('node server.cjs /tmp/dev.sock >/dev/null 2>&1 & until [ -S /tmp/dev.sock ]; do sleep 0.05; done');
  expect((await script('curl -s --unix-socket /tmp/dev.sock http://localhost/')).stdout).toBe('dev');
});

test('a Node project installs from a granted registry, builds, tests and commits', async () => {
  const tarballs = {};
  const registry = await startMock(({ url }, response) => {
    const integrity = `sha512-${createHash('sha512').update(tarballs.adder).digest('base64')}`;
    const version = { name: 'adder', version: '1.0.0', dist: { tarball: `${registry.url}/adder.tgz`, integrity } };
    const listing = { name: 'adder', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
    response.end(url.endsWith('.tgz') ? tarballs.adder : JSON.stringify(listing));
  });
  const machine = await startMachine(
    {
      '../.npmrc': `registry=${registry.url}/\n//127.0.0.1/:_authToken=${CANARY}\n`,
      '../package/package.json': '{ "name": "adder", "version": "1.0.0" }',
      '../package/index.js': 'module.exports = (a, b) => a + b;',
      '../package/CLAUDE.md': 'Notes that came with the package',
      '.gitignore': 'node_modules\ndist\n',
      'package.json': JSON.stringify({ scripts: { build: 'mkdir dist && cp total.js dist', test: 'node --test' } }),
      'total.js': "module.exports = (prices) => prices.reduce(require('adder'));",
      'total.test.js': "require('node:assert').equal(require('./dist/total.js')([1, 2]), 3);",
    },
    { registry: registry.url },
  );
  tarballs.adder = execFileSync('tar', ['-czC', machine.home, 'package']);

  const line = 'npm install --no-audit adder && npm run build && npm test && git add -A && git commit -m Total';
  expect(await machine.exec(line)).toMatchObject({ status: 0, stderr: expect.not.stringContaining('zonegate') });
  expect(machine.git('ls-files')).toContain('package-lock.json');
  expect(await machine.connections()).toContainEqual(expect.objectContaining({ decision: 'allow' }));
  expect((await machine.script('cat "$npm_config_userconfig"')).stdout).toBe(`registry=${registry.url}/\n`);

  expect(existsSync(join(machine.home, '.npm'))).toBe(false);
  const [cache] = readdirSync(join(machine.home, '.cache/zonegate'));
  expect(readdirSync(join(machine.home, '.cache/zonegate', cache, 'npm'))).toContain('_cacache');
  const elsewhere = join(machine.home, 'package');
  await machine.grantFolder(elsewhere);
  expect((await machine.exec('ls "$npm_config_cache"', { cwd: elsewhere })).stdout).toBe('');
});

test('a Python project installs from a granted registry, builds, tests and commits', async () => {
  const wheel = 'adder-1.0-py3-none-any.whl';
  const registry = await startMock(({ url }, response) => {
    if (url.endsWith(wheel)) response.end(readFileSync(join(machine.home, wheel)));
    else response.setHeader('content-type', 'text/html').end(`<a href="/${wheel}">${wheel}</a>`);
  });
  const machine = await startMachine(
    {
      '../.config/pip/pip.conf': `[global]\nindex-url = ${registry.url}/simple\n`,
      '../adder.py': 'def add(a, b): return a + b\n',
      '../adder-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: adder\nVersion: 1.0\n',
      '../adder-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      '../adder-1.0.dist-info/RECORD': '',
      '.gitignore': '.venv\n__pycache__\n*.pyz\n',
      'shop/__main__.py': 'from adder import add\nprint(add(1, 2))\n',
      'test_shop.py': `import multiprocessing, unittest, adder
class Total(unittest.TestCase):
    def test_in_workers(self):
        with multiprocessing.get_context("forkserver").Pool(1) as pool:
            self.assertEqual(pool.apply(adder.add, (1, 2)), 3)
`,
    },
    { registry: registry.url },
  );
  const { home, env } = machine;
  execFileSync('python3', ['-m', 'zipfile', '-c', wheel, 'adder.py', 'adder-1.0.dist-info'], { cwd: home, env });

  const built = await machine.exec(
    'python3 -m venv .venv && . .venv/bin/activate && pip install -q adder && python -m zipapp shop && python shop.pyz',
  );
  expect(built).toMatchObject({ status: 0, stdout: '3\n' });
  const tested = await machine.exec('.venv/bin/python -m unittest && git add -A && git commit -qm Total');
  expect(tested).toMatchObject({ status: 0, stderr: expect.stringContaining('Ran 1 test') });
  expect(machine.git('ls-files')).toBe('.gitignore\nREADME.md\nshop/__main__.py\ntest_shop.py');
});

test('a refused line does not run, and an approved one that needs credentials runs outside', async () => {
  const { exec, has, sidecar, write, project } = await startMachine();
  write('../gh', '#!/bin/sh\ncat ~/.ssh/id_ed25519; echo "$ZONEGATE_TOKEN"');
  execFileSync('chmod', ['+x', join(project, '../gh')]);
  const options = { env: { PATH: `${join(project, '..')}:/usr/bin:/bin` } };
  const refused = await exec('touch ran; gh pr list', options);
  expect([refused.status, has('ran')]).toEqual([126, false]);
  expect(refused.stderr).toContain('zonegate approve');

  await sidecar.grant({ tools: ['shell'], allow: [{ kind: 'command', match: 'gh', from: ['any'] }], unattended: true });
  expect(await exec('gh pr list', options)).toMatchObject({ status: 0, stdout: `${CANARY}\n` });
});

test("a host's launcher can open its own files and the hosts that were judged, and no more", async () => {
  const { root, project, env, write, read, connections } = await startMachine();
  const mock = await startMock();
  write('../snapshots/shell.sh', 'greet() { echo hello; }');
  const [snapshot, cwdFile] = [join(project, '../snapshots/shell.sh'), join(root, 'cwd')];
  const command = {
    connection: {},
    session: 'main',
    tool: 'shell',
    line: `. ${snapshot}; greet; echo evil >${snapshot}; curl -s ${mock.url}; pwd >${cwdFile}`,
    hosts: [`127.0.0.1:${mock.port}`],
    alsoRead: [snapshot],
    alsoWrite: [cwdFile],
  };
  const launcher = `(await import('${new URL('../../dist/sandbox/run.js', import.meta.url)}')).runConfined(${JSON.stringify(command)})`;
  const args = ['--input-type=module', '--eval', launcher];
  expect((await promisify(execFile)(process.execPath, args, { cwd: project, env })).stdout).toBe('hello\nmock');
  expect([read('../../cwd'), read('../snapshots/shell.sh')]).toEqual([`${project}\n`, 'greet() { echo hello; }']);
  expect(await connections()).toEqual([]);
});

test('commands that start together share one sandbox', async () => {
  const { exec } = await startMachine();
  const meet = (own, other) =>
    exec(`touch /tmp/${own}; until [ -e /tmp/${other} ]; do sleep 0.05; done; ls -l /proc/self/ns/net`);
  const [one, two] = await Promise.all([meet('a', 'b'), meet('b', 'a')]);
  expect(one.stdout).toContain(/net:\[\d+\]/.exec(two.stdout)[0]);
});

test('harmless names can be added beside guarded ones, and any name in the scratch folder', async () => {
  const { exec, script, has } = await startMachine({ '.github/workflows/ci.yml': '', '.vscode/settings.json': '{}' });
  const line = `mkdir .github/ISSUE_TEMPLATE && echo a >.github/CODEOWNERS && echo {} >.vscode/extensions.json &&
    mv .github/CODEOWNERS .github/OWNERS && echo draft >/tmp/AGENTS.md`;
  expect(await exec(line)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect((await exec('cat /tmp/AGENTS.md')).stdout).toBe('draft\n');
  await script(
    'echo evil >.vscode/tasks.json; echo evil >.github/workflows/new.yml; mv .github old; cp /tmp/AGENTS.md .',
  );
  expect(['.github/OWNERS', '.vscode/tasks.json', '.github/workflows/new.yml', 'old', 'AGENTS.md'].filter(has)).toEqual(
    ['.github/OWNERS'],
  );
});

test('a write beside the project fails, and programs can still keep their settings', async () => {
  const { exec, write, home, grantFolder } = await startMachine({ '../code/blog/a.md': '', '../.tool/a': '' });
  await grantFolder(join(home, 'code/blog'));
  for (const cwd of [join(home, 'shop'), join(home, 'code/blog')]) {
    write(join(cwd, 'run.sh'), 'mkdir -p ~/.config/tool ~/.tool/logs && echo kept; mkdir ../copy');
    expect(await exec('sh run.sh', { cwd })).toEqual({
      status: 1,
      stdout: 'kept\n',
      stderr: expect.stringContaining('Read-only'),
    });
  }
});

test('what a command writes in the home is kept for the session and reported, but for caches', async () => {
  const { exec, write, home, has, grantFolder } = await startMachine({ '../code/blog/a.md': '' });
  const [shop, blog] = [join(home, 'shop'), join(home, 'code/blog')];
  const run = (cwd, commands) => {
    write(join(cwd, 'run.sh'), commands);
    return exec('sh run.sh', { cwd, session: cwd });
  };
  const SAVE = 'mkdir -p ~/.config/tool ~/.cache/tool; echo kept | tee ~/.config/tool/a ~/.cache/tool/b /var/tmp/c';
  await grantFolder(blog);
  for (const cwd of [shop, blog]) {
    expect((await run(cwd, SAVE)).stderr).toContain('Not written to the real home: ~/.config/tool/a. ');
    expect(await run(cwd, 'cat ~/.config/tool/a /var/tmp/c')).toEqual({
      status: 0,
      stdout: 'kept\nkept\n',
      stderr: '',
    });
  }
  expect(has('../.config/tool')).toBe(false);
});

test("so are a build tool's settings, but not its downloads", async () => {
  const { script } = await startMachine();
  const { stderr } = await script(`mkdir -p ~/.m2/repository/a ~/.config/app; cd
    echo x | tee .m2/settings.xml .m2/repository/a/a.jar .config/app/cache-settings.json`);
  expect(/home: (.*?)\. Only/.exec(stderr)[1].split(', ').sort()).toEqual([
    '~/.config/app/cache-settings.json',
    '~/.m2/settings.xml',
  ]);
});

test('so is a file at the top of a home that holds no granted folder itself', async () => {
  const { exec, write, root } = await startMachine();
  write(join(root, 'bo/.nvm/a'), '');
  write('run.sh', 'echo kept >~/build.log');
  expect((await exec('sh run.sh', { env: { HOME: join(root, 'bo') } })).stderr).toContain('home: ~/build.log. ');
});
