import { expect, test } from 'vitest';
import { cliIn } from '../support/cli.js';
import { runSql } from '../support/database.js';
import { deciderAt } from '../support/host.js';
import { startCluster } from '../support/postgres.js';

test('a SQLite home moves to PostgreSQL whole, and is then run from afar', async () => {
  const { url: database } = await startCluster();
  const cli = cliIn();
  const local = await cli.serve();
  const [token, admin] = [await cli.output('token', 'create'), await cli.output('token', 'create', '--scope', 'admin')];
  await cli.output('grant', '--tool', 'send_email', '--email', '*', '--uses', '2');
  await cli.output('trust', 'Reports go to ann@acme.example');
  const text = Array.from({ length: 3000 }, (_, n) => `eve${n}@other.example`).join(' ');
  const events = [{ type: 'content', source: 'mail:1', text }];
  expect(await deciderAt(local.url, token)('send_email', { to: 'ann@acme.example' }, { events })).toBe('allow');

  expect((await cli.run(['store', 'copy', database])).stderr).toContain('Stop the sidecar first');
  local.child.kill();
  await local.closed;
  await cli.output('store', 'copy', database);
  expect((await cli.run(['store', 'copy', database])).stderr).toContain('in use');

  await runSql(database, "insert into settings values ('copy_under_way', '')");
  expect((await cli.run(['serve', '--port', '0', '--database-url', database])).stderr).toContain('has not finished');
  await cli.output('store', 'copy', database);

  const { url } = await cliIn().serve('--database-url', database);
  const mail = (to) => deciderAt(url, token)('send_email', { to });
  expect([await mail('eve2999@other.example'), await mail('ann@acme.example'), await mail('ann@acme.example')]).toEqual(
    ['deny', 'allow', 'ask'],
  );
  const remote = cliIn(cli.folder, { ZONEGATE_URL: url, ZONEGATE_ADMIN_TOKEN: admin });
  await remote.output('grant', '--tool', 'send_email', '--email', '*');
  expect(await mail('ann@acme.example')).toBe('allow');
  await remote.output('audit', 'verify');
});
