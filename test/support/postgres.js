import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './scratch.js';

const DEBIAN = '/usr/lib/postgresql';

/** A PostgreSQL server of the current test's own, which it may stop and start. */
export async function startCluster() {
  const programs = process.env.PG_BINDIR ?? join(DEBIAN, readdirSync(DEBIAN).at(-1), 'bin');
  const folder = scratchFolder();
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const account = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  if (account) chownSync(folder, account.uid, account.gid);
  const run = (program, ...args) =>
    execFileSync(join(programs, program), ['-D', 'data', ...args], { ...account, cwd: folder, stdio: 'ignore' });

  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const start = () => run('pg_ctl', 'start', '--wait', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k ${folder}`);
  const crash = () => run('pg_ctl', 'stop', '--mode=immediate');
  run('initdb', '--auth=trust', '--username=postgres', '--no-sync');
  start();
  onTestFinished(crash);
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, crash };
}
