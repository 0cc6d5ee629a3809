import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { runSql } from './database.js';
import { scratchFolder } from './scratch.js';

const DEBIAN = '/usr/lib/postgresql';

export const postgresProgram = (name) =>
  join(process.env.PG_BINDIR ?? join(DEBIAN, readdirSync(DEBIAN).at(-1), 'bin'), name);

/** Where and as whom a server runs. PostgreSQL and PgBouncer refuse to run as root. */
function serverHome(files) {
  const cwd = scratchFolder();
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const account = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text, { mode: 0o600 });
  if (account) for (const name of ['.', ...Object.keys(files)]) chownSync(join(cwd, name), account.uid, account.gid);
  return { ...account, cwd, stdio: 'ignore' };
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A PostgreSQL server of the current test's own, which it may stop and start. Each of `files` is a setting's file. */
export async function startCluster({ settings = {}, files = {} } = {}) {
  const home = serverHome(files);
  const run = (program, ...args) => execFileSync(postgresProgram(program), ['-D', 'data', ...args], home);
  const port = await freePort();
  const flags = [
    `-h 127.0.0.1 -p ${port} -k ${home.cwd}`,
    ...Object.entries(settings).map(([name, value]) => `-c ${name}=${value}`),
    ...Object.keys(files).map((name) => `-c ${name}=${join(home.cwd, name)}`),
  ];
  const start = () => run('pg_ctl', 'start', '--wait', '-l', 'log', '-o', flags.join(' '));
  const crash = () => run('pg_ctl', 'stop', '--mode=immediate');
  run('initdb', '--auth=trust', '--username=postgres', '--no-sync');
  start();
  onTestFinished(crash);
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, port, socketFolder: home.cwd, start, crash };
}

/** The URL of a PgBouncer before `cluster`. It has its default settings, but for `settings`. */
export async function startPgBouncer(cluster, settings) {
  const port = await freePort();
  const ini = [
    `[databases]\n* = host=127.0.0.1 port=${cluster.port}`,
    `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_file = users`,
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ];
  const home = serverHome({ ini: `${ini.join('\n')}\n`, users: '"postgres" "secret"\n' });
  const bouncer = spawn('pgbouncer', ['ini'], { ...home, env: { PATH: `${process.env.PATH}:/usr/sbin` } });
  onTestFinished(() => void bouncer.kill('SIGKILL'));
  await once(bouncer, 'spawn');
  const url = `postgres://postgres:secret@127.0.0.1:${port}/postgres`;
  await vi.waitFor(() => runSql(url, 'select'), { timeout: 10_000 });
  return url;
}
