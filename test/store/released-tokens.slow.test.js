import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { openHome } from '../../src/util/home.js';
import { cliIn } from '../support/cli.js';

test('a token that may outlive its maker from the first release is shown, and not ended', async () => {
  const cli = cliIn();
  const home = openHome(cli.home);
  writeFileSync(home.database, gunzipSync(readFileSync(new URL('format-1.db.gz', import.meta.url))));
  const old = new DatabaseSync(home.database);
  const add = old.prepare(
    "insert into tokens (id, digest, scope, created_at, revoked_at) values (?1, ?1, 'admin', ?2, ?3)",
  );
  for (const row of [
    ['old', 1, 3],
    ['during', 2, null],
    ['after', 4, null],
  ])
    add.run(...row);
  old.close();
  const doubted = async () =>
    JSON.parse(await cli.output('token', 'list', '--json')).filter(({ mayOutlive }) => mayOutlive);

  await cli.output('backup', 'now.backup');
  await cli.output('restore', 'now.backup');
  expect(await doubted()).toMatchObject([{ id: 'during', mayOutlive: 'old' }]);
  expect((await cli.run(['doctor'])).stdout).toMatch(/FAIL +tokens +The admin token during still works/);
  const { stderr } = await cli.run(['token', 'revoke', 'during']);
  expect(stderr).toMatch('With it ended the admin token after');
  expect(stderr).not.toMatch('token old');
  expect(await doubted()).toEqual([]);
});
