import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { query } from '../../src/store/query.js';
import { sha256 } from '../../src/util/digest.js';
import { openHome } from '../../src/util/home.js';
import { cliIn } from '../support/cli.js';
import { startSidecar } from '../support/sidecar.js';

test('a token that an ended one from the first release could have made is refused until it is kept', async () => {
  const cli = cliIn();
  const home = openHome(cli.home);
  writeFileSync(home.database, gunzipSync(readFileSync(new URL('format-1.db.gz', import.meta.url))));
  const old = new DatabaseSync(home.database);
  old.exec('delete from tokens');
  const add = old.prepare('insert into tokens (id, digest, scope, created_at, revoked_at) values (?, ?, ?, ?, ?)');
  for (const [id, ...row] of [
    ['0-before', 'auditor', 0, null],
    ['1-old', 'admin', 1, 3],
    ['2-during', 'admin', 2, null],
    ['3-after', 'auditor', 4, null],
  ])
    add.run(id, sha256(id), ...row);
  old.close();
  await cli.output('backup', 'now.backup');
  await cli.output('restore', 'now.backup');
  const { url } = await cli.serve();
  const statuses = () =>
    Promise.all(
      ['0-before', '2-during', '3-after'].map(
        async (token) => (await fetch(`${url}/v1/keys`, { headers: { authorization: `Bearer ${token}` } })).status,
      ),
    );

  expect(await statuses()).toEqual([200, 401, 401]);
  expect((await cli.run(['doctor'])).stdout).toMatch(/FAIL +tokens +The admin token 2-during is refused/);
  await cli.output('token', 'keep', '2-during');
  expect(await statuses()).toEqual([200, 200, 200]);
  const { stderr } = await cli.run(['token', 'revoke', '2-during']);
  expect(stderr).toMatch('With it ended the auditor token 3-after');
  expect(await statuses()).toEqual([200, 401, 401]);
});

test('what a token makes or keeps before it is held ends at that time', async () => {
  const sidecar = await startSidecar();
  const { store, tokens } = sidecar.app;
  const expiresAt = new Date(Date.now() + 60_000).toISOString();
  const [first, second, third] = [
    await tokens.create({ scope: 'admin', expiresAt }),
    await tokens.create({ scope: 'admin' }),
    await tokens.create({ scope: 'auditor' }),
  ];
  await store.write([query((db) => db.updateTable('tokens').set({ made_by: 'unknown' }))]);
  const made = await tokens.create({ scope: 'auditor' }, second.id);
  await tokens.keep(third.id, second.id);
  await tokens.keep(third.id, 'local');
  const statuses = () =>
    Promise.all(
      [first, second, third, made].map(async ({ token }) => (await sidecar.as(token).get('/v1/keys')).status),
    );
  expect(await statuses()).toEqual([200, 200, 200, 200]);
  sidecar.time.offset += 61_000;
  expect(await statuses()).toEqual([401, 401, 401, 401]);
});
