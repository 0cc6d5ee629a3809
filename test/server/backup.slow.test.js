import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { requestJson } from '../../src/client/transport.js';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';

test('a live home is backed up and restored, and nothing revoked or spent comes back', async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const token = await cli.output('token', 'create');
  const decide = deciderAt(url, token);
  await cli.output('grant', '--tool', 'kept');
  await cli.output('grant', '--tool', 'spent', '--uses', '1');
  const revoked = await cli.output('grant', '--tool', 'revoked');
  await cli.output('backup', 'backup.db');
  expect(statSync(join(cli.folder, 'backup.db')).mode & 0o777).toBe(0o600);

  expect(await decide('spent')).toBe('allow');
  await cli.output('grant', 'revoke', revoked);
  await cli.output('grant', '--tool', 'later');
  await cli.output('restore', 'backup.db');
  expect(await Promise.all(['kept', 'spent', 'revoked', 'later'].map((tool) => decide(tool)))).toEqual([
    'allow',
    'ask',
    'ask',
    'ask',
  ]);
  expect(readdirSync(cli.home).filter((name) => name.includes('.replaced-'))).toHaveLength(1);

  const elsewhere = cliIn();
  await elsewhere.output('restore', join(cli.folder, 'backup.db'));
  await elsewhere.output('grant', '--tool', 'new');
  expect(await deciderAt((await elsewhere.serve()).url, token)('new')).toBe('allow');
});

test('a restore erases again whoever was erased since the backup', async () => {
  const cli = cliIn();
  for (const subject of ['ann', 'bob', 'cat'])
    await cli.output('memory', 'remember', `Write to ${subject}@home.example`, '--subject', subject);
  await cli.output('backup', 'backup.db');
  await cli.output('erase', '--subject', 'ann', '--yes');
  await cli.output('erase', '--address', 'bob@home.example', '--yes');
  await cli.output('restore', 'backup.db');
  expect(JSON.parse(await cli.output('memory', 'list', '--json'))).toMatchObject([{ subject: 'cat' }]);
  expect(await cli.output('audit', 'verify')).toContain('is intact');
});

test('a restore leaves a session as narrow as it is, and with its subject', async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const endpoint = { url, token: await cli.output('token', 'create'), timeout: 30_000 };
  const post = (path, body) => requestJson(endpoint, 'POST', `/v1/${path}`, { session: 'child', ...body });
  await cli.output('grant', '--tool', 'ping');
  await cli.output('backup', 'backup.db');
  expect((await post('check', { tool: 'ping', args: {}, subject: 'ann', limits: { uses: 1 } })).allow).toBe(true);
  await cli.output('restore', 'backup.db');
  expect((await post('check', { tool: 'ping', args: {} })).reasons).toMatchObject([{ code: 'limit_spent' }]);
  expect((await post('memory', { text: 'A note' })).subject).toBe('ann');
});

test('a backup replaces no file, and a file that is no backup replaces no store', async () => {
  const cli = cliIn();
  await cli.output('token', 'create');
  writeFileSync(join(cli.folder, 'notes.txt'), 'my notes');
  expect(await cli.run(['backup', 'notes.txt'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(await cli.run(['restore', 'notes.txt'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a database'),
  });
  expect(JSON.parse(await cli.output('token', 'list', '--json'))).toHaveLength(1);
});

test('what was made and ended since the backup cannot be posted again, and every sidecar sees later revocations', async () => {
  const cli = cliIn();
  const token = await cli.output('token', 'create');
  const kept = await cli.output('grant', '--tool', 'kept');
  const urls = [(await cli.serve()).url, (await cli.serve()).url];
  const post = (path, body) => requestJson({ url: urls[1], token, timeout: 20_000 }, 'POST', path, body);
  await cli.output('backup', 'backup.db');

  const grants = [
    await cli.output('grant', '--tool', 'revoked', '--print'),
    await cli.output('grant', '--tool', 'spent', '--uses', '1', '--print'),
  ];
  await cli.output('grant', 'revoke', (await post('/v1/grants', { grant: grants[0] })).id);
  await post('/v1/grants', { grant: grants[1] });
  expect(await deciderAt(urls[0], token)('spent')).toBe('allow');
  await cli.output('memory', 'revoke', await cli.output('trust', 'Reports go to ann@acme.example'));
  const { jwt: record } = JSON.parse(await cli.output('memory', 'export'));
  await post('/v1/memory/quarantine', { source: 'mail:17' });
  await cli.output('restore', 'backup.db');

  const decisions = () => Promise.all(urls.map((url) => deciderAt(url, token)('kept')));
  await vi.waitFor(async () => expect(await decisions()).toEqual(['allow', 'allow']), { timeout: 20_000 });
  for (const grant of grants) await expect(post('/v1/grants', { grant })).rejects.toThrow('was revoked');
  await expect(post('/v1/memory/signed', { record })).rejects.toThrow('was revoked');
  expect(await cli.output('memory', 'stops')).toContain('mail:17');
  await cli.output('grant', 'revoke', kept);
  expect(await decisions()).toEqual(['ask', 'ask']);
  await cli.output('audit', 'verify');
});

test('a restore keeps a rotated key working, and a replaced record and a rejected call ended', async () => {
  const cli = cliIn();
  const decide = deciderAt((await cli.serve()).url, await cli.output('token', 'create'));
  const record = await cli.output('trust', 'Reports go to old@acme.example');
  await decide('ping');
  await cli.output('backup', 'backup.db');

  await cli.output('reject', JSON.parse(await cli.output('approvals', '--json'))[0].id);
  await cli.output('trust', 'Reports go to new@acme.example', '--replaces', record);
  await cli.output('key', 'rotate');
  await cli.output('restore', 'backup.db');
  await cli.output('grant', '--tool', 'ping,pong,send_email', '--email', '*');
  const decisions = [decide('pong'), decide('ping'), decide('send_email', { to: 'old@acme.example' })];
  expect(await Promise.all(decisions)).toEqual(['allow', 'ask', 'ask']);
});

test("a restore keeps a key's limits, and brings back no group's grant or provider that was ended", async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const decide = deciderAt(url, await cli.output('token', 'create', '--agent', 'team/a'));
  const grant = (tool) => cli.output('grant', '--agent', 'team/*', '--tool', tool);
  const [kept, revoked] = [await grant('kept'), await grant('revoked')];
  await cli.output('provider', 'set', '--issuer', url, '--client-id', 'zonegate', '--url', url, '--agent', '{sub}/*');
  await cli.output('backup', 'backup.db');

  for (const id of [revoked, await grant('later')]) await cli.output('grant', 'revoke', id);
  await cli.output('provider', 'remove');
  writeFileSync(join(cli.folder, 'bob.json'), await cliIn().output('key', 'public'));
  await cli.output('key', 'enroll', 'bob.json', '--agent', 'bob');
  expect(await decide('revoked')).toBe('ask');
  await cli.output('restore', 'backup.db');

  expect([await decide('kept'), await decide('revoked'), await decide('later')]).toEqual(['allow', 'ask', 'ask']);
  await cli.output('grant', 'revoke', kept);
  expect(await decide('kept')).toBe('ask');
  expect(await cli.output('provider', 'show', '--json')).toBe('null');
  expect(JSON.parse(await cli.output('key', 'list', '--json'))[1]).toMatchObject({ owner: false, agents: ['bob'] });
  await cli.output('audit', 'verify');
});
