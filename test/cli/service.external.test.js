import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchd } from '../../src/cli/service/launchd.js';
import { systemd } from '../../src/cli/service/systemd.js';
import { cliIn } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { standInManagers } from '../support/service-managers.js';

const ODD = `a b %h $HOME <&> é`;
const ODDER = `${ODD} it's "so" \\n`;
const GUI = `gui/${userInfo().uid}`;
const FILES = {
  systemd: '.config/systemd/user/zonegate.service',
  launchd: 'Library/LaunchAgents/zonegate.sidecar.plist',
};

function user(env) {
  const folder = scratchFolder();
  const bin = join(folder, 'bin');
  const cli = cliIn(folder, { HOME: folder, XDG_CONFIG_HOME: '', PATH: `${bin}:${process.env.PATH}`, ...env });
  const calls = standInManagers(bin, cli.home);
  const isUp = () => existsSync(join(cli.home, 'server.json'));
  return { cli, folder, bin, calls, isUp, saved: join(cli.home, 'service.json') };
}

test.each([ODD, ODDER])('systemd reads the paths of a unit in %s as they are', (name) => {
  const root = scratchFolder();
  const [node, main, home] = ['node', 'main.js', 'home'].map((file) => join(root, name, file));
  mkdirSync(join(root, name));
  copyFileSync('/bin/true', node);
  const unit = join(root, 'zonegate.service');
  writeFileSync(unit, systemd.definition({ command: [node, main], home }));
  const verify = (env) =>
    spawnSync('systemd-analyze', ['verify', '--user', unit], {
      env: { PATH: process.env.PATH, HOME: root, XDG_RUNTIME_DIR: root, ...env },
      encoding: 'utf8',
    });
  expect(verify()).toMatchObject({ status: 0, stderr: '' });

  const { stdout } = verify({ SYSTEMD_LOG_LEVEL: 'debug' });
  expect(stdout).toContain(`Environment: ZONEGATE_HOME=${home}\n`);
  const [, line] = /Command Line: (.*)/.exec(stdout);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
  expect(words.trimEnd().split('\n').slice(-2)).toEqual([node, main]);
});

test('a property list parser reads the paths as they are', () => {
  const service = { command: [`/${ODDER}/node`, 'service', 'run'], home: `/${ODDER}` };
  const parse = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  expect(JSON.parse(execFileSync('python3', ['-c', parse], { input: launchd.definition(service) }))).toEqual({
    Label: 'zonegate.sidecar',
    ProgramArguments: service.command,
    EnvironmentVariables: { ZONEGATE_HOME: service.home },
    RunAtLoad: true,
    KeepAlive: true,
    ProcessType: 'Interactive',
    StandardErrorPath: `${service.home}/service.log`,
  });
});

test.each(['systemd', 'launchd'])('%s starts the sidecar with its settings, and is told no secret', async (manager) => {
  const secrets = { ZONEGATE_WEBHOOK_SECRET: 'hush-'.repeat(8), ZONEGATE_OIDC_CLIENT_SECRET: 'hush-client' };
  const { cli, folder, calls, isUp, saved } = user(secrets);
  const file = join(folder, FILES[manager]);
  const service = (...args) => cli.run(['service', args[0], '--manager', manager, ...args.slice(1)]);
  // With a webhook, the sidecar starts only if the secret reaches it.
  const first = await service('install', '--', '--port', '0', '--webhook-url', 'http://127.0.0.1:9/hush');
  expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining('listening on http://127.0.0.1:') });
  expect(readFileSync(file, 'utf8')).not.toMatch(/hush|horse/);
  expect(readFileSync(saved, 'utf8')).not.toContain('horse');
  expect(readFileSync(saved, 'utf8')).toContain('hush-client');
  expect(statSync(saved).mode & 0o777).toBe(0o600);
  expect((await service('install', '--print')).stdout).toBe(readFileSync(file, 'utf8'));
  expect(readFileSync(saved, 'utf8')).toContain('9/hush');

  expect((await service('install', '--', '--socket', 'z.sock')).stderr).toContain(`unix:${folder}/z.sock`);
  expect((await service('uninstall')).status).toBe(0);
  expect([isUp(), existsSync(file), existsSync(saved)]).toEqual([false, false, false]);
  expect(await service('uninstall')).toMatchObject({ status: 0, stderr: expect.stringContaining('No service') });

  const start = ['--user daemon-reload', '--user enable zonegate.service', '--user restart zonegate.service'];
  const once = [`enable ${GUI}/zonegate.sidecar`, `bootstrap ${GUI} ${file}`, `bootout ${GUI}/zonegate.sidecar`];
  expect(calls()).toEqual(
    manager === 'systemd' ? [...start, ...start, '--user disable --now zonegate.service'] : [...once, ...once],
  );
});

test('nothing is installed with a wrong flag, an unfit home, --print, or beside a running sidecar', async () => {
  const { cli, folder, calls } = user();
  const install = (args, env) => cli.run(['service', 'install', '--manager', 'systemd', ...args], { env });
  expect(await install(['--', '--port', 'many'])).toMatchObject({ status: 2 });
  expect(await install([], { ZONEGATE_HOME: join(folder, 'a\nExecStartPre=b') })).toMatchObject({ status: 2 });
  expect((await cli.run(['service', 'run'])).stderr).toContain('service.json is missing');
  expect((await install(['--print'])).stdout).toContain('"service" "run"');
  await cli.serve();
  expect(await install([])).toMatchObject({ status: 1, stderr: expect.stringContaining('Stop it first') });
  expect([calls(), existsSync(join(folder, FILES.systemd))]).toEqual([[], false]);
});

test('a sidecar that does not start, and a manager that fails, are reported', async () => {
  const { cli, folder, bin } = user();
  const args = ['service', 'install', '--manager', 'systemd', '--wait', '1s', '--', '--socket', 'no/such/z.sock'];
  expect(await cli.run(args)).toMatchObject({ status: 3, stderr: expect.stringContaining('See why: journalctl') });
  await cli.output('service', 'uninstall', '--manager', 'systemd');

  writeFileSync(join(bin, 'systemctl'), '#!/bin/sh\necho Failed to connect to bus >&2; exit 1');
  expect(await cli.run(args)).toMatchObject({ status: 3, stderr: expect.stringContaining('connect to bus') });
  expect(existsSync(join(folder, FILES.systemd))).toBe(false);
});
