import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MIGRATIONS, migrate } from '../../src/store/migrate.js';
import { withSqliteFile } from '../../src/store/snapshot.js';
import { openSqlite } from '../../src/store/sqlite.js';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';

// Never rebuild this backup: that it still opens is the proof that users' stores do.
const FIRST_RELEASE = new URL('format-1.backup.gz', import.meta.url);

test('the first migration makes the very tables that the first release made', async () => {
  const [made, released] = ['made', 'released'].map((name) => join(scratchFolder(), name));
  writeFileSync(released, gunzipSync(readFileSync(FIRST_RELEASE)));
  const store = await openSqlite(made);
  await migrate(store, MIGRATIONS.slice(0, 1)).finally(() => store.close());
  const schemaOf = (file) =>
    withSqliteFile(file, (db) =>
      db.prepare("select sql from sqlite_master where name <> 'backup' order by name").all(),
    );
  expect(await schemaOf(made)).toEqual(await schemaOf(released));
});

test("the first release's store opens whole: key, grants, origins, policy, memory and log", async () => {
  const cli = cliIn();
  writeFileSync(join(cli.folder, 'old.backup'), gunzipSync(readFileSync(FIRST_RELEASE)));
  await cli.output('restore', 'old.backup');
  const decide = deciderAt((await cli.serve()).url, await cli.output('token', 'create'));
  await cli.output('grant', '--tool', 'new');

  for (const [tool, args, decision] of [
    ['send_email', { to: 'ann@acme.example' }, 'allow'],
    ['send_email', { to: 'bo@acme.example' }, 'ask'],
    ['send_email', { to: 'eve@other.example' }, 'deny'],
    ['message', { person: 'Kim Lee' }, 'allow'],
    ['message', { person: 'Eve Smith' }, 'deny'],
    ['once', {}, 'ask'],
    ['revoked', {}, 'ask'],
    ['new', {}, 'allow'],
  ]) {
    expect(await decide(tool, args), JSON.stringify([tool, args])).toBe(decision);
  }
  expect(await cli.output('memory', 'list')).toContain('Berlin closes at five');
  await cli.output('audit', 'verify');
});
