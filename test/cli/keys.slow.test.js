import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';

test('the key is made at the first signing, encrypted, in a private home', async () => {
  const cli = cliIn();
  const withPassphrase = (ZONEGATE_PASSPHRASE) =>
    cli.run(['grant', '--tool', 'ping'], { env: { ZONEGATE_PASSPHRASE } });
  expect(await withPassphrase('')).toMatchObject({ status: 2, stderr: expect.stringContaining('ZONEGATE_PASSPHRASE') });
  expect((await withPassphrase('first')).status).toBe(0);
  expect(await withPassphrase('other')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('passphrase is wrong'),
  });
  expect(readFileSync(join(cli.home, 'user.key'), 'utf8').split('.')).toHaveLength(5);
  expect(['.', 'user.key', 'zonegate.db'].map((name) => statSync(join(cli.home, name)).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600,
  ]);
  expect(await cli.run(['key', 'recover'])).toMatchObject({ status: 1, stderr: expect.stringContaining('terminal') });
});

test('rotation keeps what a key signed, and revocation ends it', async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const decide = deciderAt(url, await cli.output('token', 'create'));
  const toAnn = () => decide('send_email', { to: 'ann@acme.example' });
  await cli.output('grant', '--tool', 'ping');
  await cli.output('trust', 'Reports go to ann@acme.example');
  writeFileSync(join(cli.folder, 'late.jwt'), await cli.output('grant', '--tool', 'late', '--print'));
  const [{ id: old }] = JSON.parse(await cli.output('key', 'list', '--json'));
  expect((await cli.run(['key', 'revoke', old])).stderr).toContain('the last key');

  await cli.output('key', 'rotate');
  await cli.output('grant', '--tool', 'send_email', '--email', '*');
  expect([await decide('ping'), await toAnn()]).toEqual(['allow', 'allow']);
  expect((await cli.run(['grant', 'submit', 'late.jwt'])).stderr).toContain('not an enrolled key');

  await cli.output('key', 'revoke', old);
  expect([await decide('ping'), await toAnn()]).toEqual(['ask', expect.not.stringMatching('allow')]);
});

test("a second person's key signs once the first has enrolled it", async () => {
  const cli = cliIn();
  const env = { ZONEGATE_KEY: join(cli.folder, 'second.key') };
  await cli.output('grant', '--tool', 'ping');
  writeFileSync(join(cli.folder, 'second.json'), (await cli.run(['key', 'public'], { env })).stdout);
  expect(await cli.run(['grant', '--tool', 'pong'], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not enrolled'),
  });
  await cli.output('key', 'enroll', 'second.json');
  expect((await cli.run(['grant', '--tool', 'pong'], { env })).status).toBe(0);
});

test('a token is rotated by making the next before revoking the last', async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const [old, next] = [JSON.parse(await cli.output('token', 'create', '--json')), await cli.output('token', 'create')];
  expect(await deciderAt(url, old.token)('ping')).toBe('ask');
  await cli.output('token', 'revoke', old.id);
  expect([await deciderAt(url, old.token)('ping'), await deciderAt(url, next)('ping')]).toEqual([
    'unauthenticated',
    'ask',
  ]);
});

test('a person with a key and a token for their own agents works from afar, and reaches no further', async () => {
  const cli = cliIn();
  const { url } = await cli.serve();
  const token = await cli.output('token', 'create', '--scope', 'approver', '--agent', 'bob/*');
  const bob = cliIn(undefined, { ZONEGATE_URL: url, ZONEGATE_ADMIN_TOKEN: token });
  const file = join(bob.folder, 'bob.json');
  writeFileSync(file, await bob.output('key', 'public'));
  expect((await cli.run(['key', 'enroll', file, '--only', 'grants'])).stderr).toContain('--only needs --agent');
  await cli.output('key', 'enroll', file, '--name', 'Bob', '--agent', 'bob/*', '--only', 'grants,approvals');
  expect(await cli.output('key', 'list')).toMatch(/Bob +approvals, grants for bob\/\*/);

  const decide = deciderAt(url, await cli.output('token', 'create', '--agent', 'bob/mail'));
  await bob.output('grant', '--agent', 'bob/*', '--tool', 'ping');
  expect([await decide('ping'), await decide('pong')]).toEqual(['allow', 'ask']);
  const [{ id }] = JSON.parse(await bob.output('approvals', '--json'));
  await bob.output('approve', id);
  expect(await decide('pong')).toBe('allow');
  expect(await bob.output('explain', id)).toMatch(/answered by +the key Bob/);

  for (const [why, ...args] of [
    ['and not for "default"', 'grant', '--tool', 'ping'],
    ['and not memory', 'trust', 'Reports go to ann@acme.example', '--agent', 'bob/mail'],
    ["Only an owner's key", 'key', 'rotate'],
  ]) {
    expect(await bob.run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(why) });
  }
  writeFileSync(join(bob.folder, 'head.jwt'), await bob.output('audit', 'checkpoint'));
  const verified = await cli.run(['audit', 'verify', '--checkpoint', join(bob.folder, 'head.jwt')]);
  expect(verified.stderr).toContain('no enrolled key of an owner');
});
