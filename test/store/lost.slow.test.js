import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openApp } from '../../src/server/app.js';
import { storeFailure } from '../../src/store/store.js';
import { sql } from '../review/support.js';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';
import { startSidecar } from '../support/sidecar.js';

test.each([
  ['missing', rmSync],
  ['emptied', truncateSync],
])('a store that is %s does not pass for a new one, until the user says so', async (_, lose) => {
  const cli = cliIn();
  await cli.output('token', 'create');
  const file = join(cli.home, 'zonegate.db');
  lose(file);

  for (const command of [
    ['serve', '--port', '0'],
    ['audit', 'verify'],
  ]) {
    expect(await cli.run(command)).toMatchObject({ status: 3, stderr: expect.stringContaining('missing or empty') });
  }
  expect(existsSync(file) && readFileSync(file).length).toBeFalsy();
  rmSync(`${file}.used`);
  expect(await cli.output('audit', 'verify')).toContain('The log is empty');
});

test('a running sidecar refuses once its file is removed, and serves the backup that replaces it', async () => {
  const cli = cliIn();
  const decide = deciderAt((await cli.serve()).url, await cli.output('token', 'create'));
  await cli.output('grant', '--tool', 'ping');
  await cli.output('backup', 'backup.db');
  for (const name of readdirSync(cli.home)) if (/db(?:-wal|-shm)?$/.test(name)) rmSync(join(cli.home, name));
  expect(await decide('ping')).toBe('unavailable');
  await cli.output('restore', 'backup.db');
  expect(await decide('ping')).toBe('allow');
});

test('a log whose rows were deleted is not intact, and a store with no rows at all does not open', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['ping'] });
  await sql(sidecar, (db) => db.deleteFrom('audit'));
  const { body } = await sidecar.admin.post('/v1/audit/verify').send({}).responseType('blob');
  expect(JSON.parse(String(body).trim().split('\n').at(-1))).toMatchObject({ intact: false, problems: { length: 2 } });

  await sql(sidecar, (db) => db.deleteFrom('settings'));
  await expect(openApp(sidecar.settings)).rejects.toThrow('missing or empty');
});

test('a sidecar whose store takes no write is not ready', async () => {
  const sidecar = await startSidecar();
  const full = vi.spyOn(sidecar.app.store, 'write').mockRejectedValue(storeFailure(new Error('disk is full')));
  await sidecar.host.get('/readyz').expect(503);
  full.mockRestore();
  await vi.waitFor(() => sidecar.host.get('/readyz').expect(200), { timeout: 10_000 });
});

test('a sidecar that cannot write to its home says so and exits', async () => {
  const cli = cliIn();
  mkdirSync(join(cli.home, 'server.json'), { recursive: true });
  expect(await cli.run(['serve', '--port', '0'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('server.json'),
  });
});
