import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { submitSigned } from '../../src/memory/signed.js';
import { giveOriginByRecord } from '../../src/origins/evidence.js';
import { DeliveryQueue } from '../../src/review/delivery/queue.js';
import { pendingCalls } from '../../src/review/queue.js';
import { listAuditRecords } from '../../src/review/search.js';
import { trace } from '../../src/review/trace.js';
import { RECORD_TYPE } from '../../src/schema/memory-record.js';
import { openApp } from '../../src/server/app.js';
import { revokeKey } from '../../src/server/key-revocation.js';
import { MIGRATIONS, migrate } from '../../src/store/migrate.js';
import { query } from '../../src/store/query.js';
import { withSqliteFile } from '../../src/store/snapshot.js';
import { openSqlite } from '../../src/store/sqlite.js';
import { Agents } from '../../src/util/agents.js';
import { openHome } from '../../src/util/home.js';
import { FOREVER } from '../../src/util/time.js';
import { cliFor } from '../review/support.js';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';
import { startSidecar } from '../support/sidecar.js';

// Never rebuild the files named format-1: that they still open is the proof that users' stores do.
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

test("a message that the first release had not sent yet is still the webhook's, under its id", async () => {
  const store = await openSqlite(join(scratchFolder(), 'store'));
  onTestFinished(() => store.close());
  await migrate(store, MIGRATIONS.slice(0, 1));
  const message = { id: 'expiry-7', payload: '{}', attempts: 2 };
  await store.write([query((db) => db.insertInto('deliveries').values({ ...message, due: 1, at: 1 }))]);
  await migrate(store, MIGRATIONS);
  expect(await new DeliveryQueue(store, { name: 'webhook', url: '', atOnce: 8 }).take(2, 3)).toEqual([message]);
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

test('a token of the first release ends with any admin token that could have made it', async () => {
  const home = openHome(scratchFolder());
  writeFileSync(home.database, gunzipSync(readFileSync(new URL('format-1.db.gz', import.meta.url))));
  const old = new DatabaseSync(home.database);
  const add = old.prepare(
    "insert into tokens (id, digest, scope, agent, name, created_at) values (?1, ?1, 'admin', ?2, ?1, ?3)",
  );
  for (const row of [
    ['first', null, 1],
    ['console', null, 2],
    ['other', 'bob', 3],
    ['last', null, 2e12],
  ])
    add.run(...row);
  old.exec(
    `update tokens set expires_at = (select max(created_at) from tokens where scope = 'host') + 1000, created_at = (select min(created_at) from tokens where scope = 'host') - 1000 where id = 'console'`,
  );
  old.close();
  const app = await openApp({ home });
  onTestFinished(app.close);
  await app.tokens.create({ scope: 'host', name: 'new' });
  const liveAfterRevoking = async (id) => {
    await app.tokens.revoke(id);
    return (await app.tokens.list()).flatMap(({ name, revokedAt }) => (revokedAt ? [] : name)).sort();
  };

  for (const id of ['last', 'console']) await app.tokens.revoke(id);
  expect(await liveAfterRevoking('other')).toEqual(['first', 'host', 'new', 'role']);
  expect(await liveAfterRevoking('first')).toEqual(['new']);
});

test("the first release's queue, uses, keys and tokens keep their meaning", async () => {
  const home = openHome(scratchFolder());
  writeFileSync(home.database, gunzipSync(readFileSync(new URL('format-1.db.gz', import.meta.url))));
  const app = await openApp({ home, clock: () => Date.parse('2026-12-01T09:05:00Z') });
  onTestFinished(app.close);
  const allows = async (tool) => (await app.gate.check({ agent: 'default', session: 's', tool, args: {} })).allow;
  const named = (list, name) => list.find((item) => item.name === name);

  const { approvals } = await pendingCalls(app, Agents.all, { limit: 9 });
  expect(approvals.map(({ tool }) => tool)).toEqual(['send_email', 'waiting', 'filed']);
  for (const tool of ['approved', 'twice']) expect([await allows(tool), await allows(tool)]).toEqual([true, false]);

  await app.tokens.revoke(named(await app.tokens.list(), 'host').id);
  expect(named(await app.tokens.list(), 'role').revokedAt).toBeDefined();
  expect(await allows('by_second')).toBe(true);
  expect(new Set((await app.keyring.list()).map(({ owner }) => owner))).toEqual(new Set([true]));
  await revokeKey(app, named(await app.keyring.list(), 'owner').id, {});
  expect(await allows('by_second')).toBe(false);
});

test('revoking a record ends all that it made trusted, by whatever names a release stored it', async () => {
  const sidecar = await startSidecar();
  const { app, signer } = sidecar;
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*' }] });
  const { id } = await submitSigned(
    app,
    await signer.sign(RECORD_TYPE, { sub: 'default', text: 'A note', destinations: [] }),
    Agents.all,
  );
  await app.store.write([
    giveOriginByRecord(
      { id, agent: 'default', subject: '', expires_at: FOREVER },
      ['email:old@acme.example'],
      'trusted',
    ),
  ]);
  const allows = async () => (await sidecar.check('send_email', { to: 'old@acme.example' })).allow;
  expect(await allows()).toBe(true);
  await (await cliFor(sidecar)).output('memory', 'revoke', id);
  expect(await allows()).toBe(false);
});

test("an address is erased from the first release's store and its file, and the log still verifies", async () => {
  const cli = cliIn();
  writeFileSync(join(cli.folder, 'old.backup'), gunzipSync(readFileSync(FIRST_RELEASE)));
  await cli.output('restore', 'old.backup');
  writeFileSync(join(cli.folder, 'checkpoint'), await cli.output('audit', 'checkpoint'));
  const holdsIt = () => readFileSync(join(cli.home, 'zonegate.db'), 'latin1').includes('ann@acme.example');
  expect(holdsIt()).toBe(true);
  await cli.output('erase', '--address', 'ann@acme.example', '--yes');
  expect(holdsIt()).toBe(false);
  expect(await cli.output('audit', 'verify')).toContain('is intact');
  expect((await cli.run(['audit', 'verify', '--checkpoint', 'checkpoint'])).stdout).toContain('cannot vouch');
});

test("the first release's log tells what ran, and its calls, sightings and notes are found by domain", async () => {
  const home = openHome(scratchFolder());
  writeFileSync(home.database, gunzipSync(readFileSync(new URL('format-1.db.gz', import.meta.url))));
  const old = new DatabaseSync(home.database);
  const { id: answers, seq, at } = old.prepare("select * from audit where agent = 'default' and seq = 5").get();
  // A yes, in the fields that the first release wrote.
  const yes = { id: '0mx4guqp00000000', agent: 'default', seq: seq + 6, type: 'host_answer', answers, approved: true };
  old
    .prepare("insert into audit (id, agent, seq, at, type, record, hash) values (?, ?, ?, ?, ?, ?, '')")
    .run(yes.id, yes.agent, yes.seq, at, yes.type, JSON.stringify(yes));
  old.close();
  const app = await openApp({ home });
  onTestFinished(app.close);

  const { items } = await listAuditRecords(app, { agents: Agents.all, ran: true }, { limit: 50 });
  expect(items.map(({ tool, decision }) => `${tool} ${decision}`)).toEqual(['filed ask', 'twice allow']);
  const { steps } = await trace(app, { subject: 'other.example', agents: Agents.all, limit: 50 });
  expect(steps.map(({ kind }) => kind)).toEqual(['sighting', 'record', 'sighting', 'decision']);
});
