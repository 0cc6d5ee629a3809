import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runSql } from '../support/database.js';
import { startCluster } from '../support/postgres.js';
import { startWitnessed } from './witness.js';

const untilRefused = ({ check }) =>
  vi.waitFor(async () => expect(await check()).toBe('unavailable'), { timeout: 30_000 });

describe.each([
  ['SQLite', async () => ''],
  ['PostgreSQL', async () => (await startCluster()).url],
])('on %s', (_, database) => {
  test('kill -9 under load, 50 times', async () => {
    const witness = await startWitnessed(await database());
    await witness.underLoad(async () => {
      for (let kill = 0; kill < 50; kill++) {
        expect(await witness.check()).toBe('allow');
        await sleep(60 + ((kill * 37) % 60));
        await witness.killAndRestart();
      }
    });
    await witness.expectRecovery();
  });

  test('slow and abandoned connections', async () => {
    const witness = await startWitnessed(await database());
    const token = await witness.cli.output('token', 'create');
    const head = `POST /v1/check HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${token}\r\n`;
    const whole = (n) => {
      const body = JSON.stringify({ session: 's', tool: 'counted', args: { abandoned: n } });
      return `${head}content-length: ${body.length}\r\n\r\n${body}`;
    };
    const open = (bytes) => {
      const socket = connect(new URL(witness.server.url).port, '127.0.0.1').on('error', () => {});
      socket.resume().write(bytes);
      return socket;
    };
    const slow = Array.from({ length: 200 }, (_, n) => open([head, whole(n).slice(0, -5), ''][n % 3]));
    const dropped = Promise.all(slow.map((socket) => new Promise((resolve) => socket.on('close', resolve))));
    for (let n = 0; n < 100; n++) {
      const socket = open(n % 2 ? whole(n) : whole(n).slice(0, -5));
      await once(socket, 'connect');
      socket.resetAndDestroy();
      expect(await witness.check()).toBe('allow');
    }
    await dropped;
    await witness.expectRecovery();
  });
});

describe('a SQLite file', () => {
  test('that can grow no further', async () => {
    const witness = await startWitnessed();
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${witness.server.child.pid}`, `--fsize=${bytes}:`]);
    await witness.underLoad(async () => {
      limitFiles(1_000_000);
      await untilRefused(witness);
      await vi.waitFor(async () => expect((await fetch(`${witness.server.url}/readyz`)).status).toBe(503), {
        timeout: 10_000,
      });
      limitFiles('unlimited');
    });
    await witness.expectRecovery();
  });

  test('that another program has locked', async () => {
    const witness = await startWitnessed();
    const other = new DatabaseSync(join(witness.cli.home, 'zonegate.db'));
    await witness.underLoad(async () => {
      other.exec('begin immediate');
      await untilRefused(witness);
      expect((await fetch(`${witness.server.url}/healthz`)).ok).toBe(true);
      other.close();
    });
    await witness.expectRecovery();
  });

  test.each([
    ['at its start', 0],
    ['in all its tables', 4096],
  ])('that is corrupt %s is refused untouched, and a backup brings it back', async (_, from) => {
    const { cli, server, check, killAndRestart } = await startWitnessed();
    await cli.output('backup', 'backup.db');
    server.child.kill();
    await server.closed;
    const file = join(cli.home, 'zonegate.db');
    const damaged = readFileSync(file).fill(0xa5, from);
    writeFileSync(file, damaged);

    expect(await cli.run(['serve', '--port', '0'])).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/not a database|malformed/),
    });
    expect(readFileSync(file).equals(damaged)).toBe(true);
    expect((await cli.run(['restore', 'backup.db'])).stderr).toContain('may be live again');
    await killAndRestart();
    expect(await check()).toBe('allow');
  });
});

describe('a PostgreSQL server', () => {
  test('that crashes and starts again', async () => {
    const cluster = await startCluster();
    const witness = await startWitnessed(cluster.url);
    await witness.underLoad(async () => {
      for (let crash = 0; crash < 3; crash++) {
        await sleep(500);
        cluster.crash();
        await untilRefused(witness);
        cluster.start();
      }
    });
    await witness.expectRecovery();
  });

  test('that is cut off', async () => {
    const { url } = await startCluster();
    let isCut = false;
    const relay = createServer({ noDelay: true }, (sidecar) => {
      const database = connect(new URL(url).port, '127.0.0.1');
      // A connection that has lost bytes stays silent for good, and neither end is told.
      let isDead = false;
      for (const [from, to] of [
        [sidecar, database],
        [database, sidecar],
      ]) {
        from
          .on('error', () => {})
          .on('data', (bytes) => {
            isDead ||= isCut;
            if (!isDead) to.write(bytes);
          });
      }
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void relay.close());
    const witness = await startWitnessed(Object.assign(new URL(url), { port: relay.address().port }).href);
    await witness.underLoad(async () => {
      await sleep(500);
      isCut = true;
      for (let again = 0; again < 2; again++) await untilRefused(witness);
      isCut = false;
    });
    await witness.expectRecovery();
  });

  test('whose table another program has locked', async () => {
    const { url } = await startCluster();
    const witness = await startWitnessed(url);
    const other = new pg.Client(url);
    await other.connect();
    await witness.underLoad(async () => {
      await other.query('begin; lock table audit');
      await untilRefused(witness);
      await other.end();
    });
    await witness.expectRecovery();
  });

  test('that reports a full disk', async () => {
    const { url } = await startCluster();
    const witness = await startWitnessed(url);
    await witness.underLoad(async () => {
      await runSql(
        url,
        `create function no_space() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
         create trigger no_space before insert on tallies execute function no_space()`,
      );
      await untilRefused(witness);
      await runSql(url, 'drop function no_space cascade');
    });
    await witness.expectRecovery();
  });
});
