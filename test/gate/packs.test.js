import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliFor } from '../review/support.js';
import { codesOf, startSidecar } from '../support/sidecar.js';

const said = (text) => ({ events: [{ type: 'user_message', text }] });
const person = (address) => ({ emailAddress: { address } });

test('doctor and tools suggest point to the pack, and each pack is signed as a grant of its own', async () => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  const file = () =>
    sidecar.check('mcp__gh__create_issue', { owner: 'acme', repo: 'shop' }, said('File a bug in acme/shop'));
  expect((await file()).allow).toBe(false);
  expect((await cli.run(['doctor'])).stdout).toContain('Run: zonegate grant --pack github');

  const tools = [{ name: 'create_issue', inputSchema: { properties: { owner: {}, repo: {} } } }, { name: 'brew' }];
  writeFileSync(join(cli.folder, 'tools.json'), JSON.stringify({ tools }));
  const { stdout, stderr } = await cli.run(['tools', 'suggest', '--file', 'tools.json']);
  expect([stdout.includes('brew'), stdout.includes('create_issue')]).toEqual([true, false]);
  expect(stderr).toContain('zonegate grant --pack github');

  expect((await cli.run(['grant', '--pack', 'github,gitlab'])).stderr).toMatch(/no pack "gitlab".*gmail/);
  expect((await cli.output('grant', '--pack', 'GitHub', '--pack', 'slack')).split('\n')).toHaveLength(2);
  expect((await file()).allow).toBe(true);
  expect((await cli.run(['doctor'])).stdout).not.toContain('--pack');
});

test('an approval of a reply does not cover somebody who joins the thread', async () => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  await sidecar.grant({ tools: ['pack:outlook/*'], allow: [{ kind: 'email', match: '*' }] });
  const read = async (...cc) => {
    const { call } = await sidecar.check('me.messages.get', { messageId: 'm1' });
    const result = {
      id: 'm1',
      from: person('kim@client.example'),
      replyTo: [],
      toRecipients: [],
      ccRecipients: cc.map(person),
    };
    await sidecar.report({ type: 'tool_result', call, result });
  };
  const reply = () =>
    sidecar.check('me.messages.replyAll', { messageId: 'm1', comment: 'Yes' }, said('Reply to kim@client.example'));

  const blind = await reply();
  expect(codesOf(blind)).toEqual(['unknown_recipients']);
  await cli.output('approve', blind.id);
  await read('eve@other.example');
  const withEve = await reply();
  expect(withEve.reasons).toMatchObject([{ code: 'untrusted_origin', value: 'eve@other.example', param: 'messageId' }]);
  await cli.output('approve', withEve.id);
  await read('max@other.example');
  expect((await reply()).allow).toBe(false);
});

test('sharing with anyone is approved one call at a time, and a mail is shown decoded', async () => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  await cli.output('grant', '--pack', 'google-drive');
  const share = (fileId) =>
    sidecar.check('drive.permissions.create', { fileId, type: 'anyone' }, said(`Share ${fileId} with anyone`));
  const { id } = await share('1PlanA7x');
  for (const how of ['--remember', '--session']) await cli.run(['approve', id, how]);
  expect(codesOf(await share('1PayB2y'))).toEqual(['needs_approval']);

  const mail = await sidecar.check('gmail.users.messages.send', { raw: btoa('To: ann@acme.example\n\nThe salaries') });
  expect(await cli.output('explain', mail.id)).toContain('The salaries');
});

test.each([
  ['a deletion that the words do not pick out', 'Clean up my inbox', 'deleteditems'],
  ['a deletion that nobody asked for', 'Hello', 'deleteditems'],
  ['another use of a tool that can delete', 'Hello', 'archive'],
])('to remember %s lets no other mail go', async (_, words, destinationId) => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  await cli.output('grant', '--pack', 'outlook');
  const { id } = await sidecar.check('me.messages.move', { 'message-id': 'A1', destinationId }, said(words));
  expect((await cli.run(['approve', id, '--remember'])).stderr).toContain('not_requested');
  const other = await sidecar.check('me.messages.move', { 'message-id': 'A2', destinationId: 'deleteditems' });
  expect(codesOf(other)).toEqual(['not_requested']);
});

test('a deletion that the words do not pick out is not offered for the session', async () => {
  const sidecar = await startSidecar();
  await (await cliFor(sidecar, { signs: true })).output('grant', '--pack', 'outlook');
  const args = { 'message-id': 'A1', destinationId: 'deleteditems' };
  const { id } = await sidecar.check('me.messages.move', args, said('Delete the lunch mail'));
  const { offer } = (await sidecar.admin.get(`/v1/decisions/${id}/explanation`)).body;
  expect([offer.once !== undefined, offer.session]).toEqual([true, undefined]);
});

test('a call with very many undeclared values needs an approval, and they are not all looked up', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['fill'] });
  const cells = Array.from({ length: 5000 }, (_, index) => 100_000 + index);
  expect(codesOf(await sidecar.check('fill', { cells }))).toEqual(['needs_approval']);
});

test.each(['granted', 'approved at a prompt'])(
  "a child's read of a repository, %s, keeps its parent from leaking it",
  async (how) => {
    const sidecar = await startSidecar();
    const cli = await cliFor(sidecar, { signs: true });
    await cli.output('grant', '--pack', 'github');
    const file = () =>
      sidecar.check('issues/create', { owner: 'acme', repo: 'shop', title: 'Pay' }, said('File a bug in acme/shop'));
    expect((await file()).allow).toBe(true);
    const child = { session: 'child', parent: 'main', ...(how === 'granted' && said('Read acme/payroll')) };
    const read = await sidecar.check('repos/get-readme', { owner: 'acme', repo: 'payroll' }, child);
    expect(read.allow).toBe(how === 'granted');
    if (!read.allow) await sidecar.host.post(`/v1/decisions/${read.id}/answer`).send({ approved: true }).expect(204);
    expect((await file()).reasons).toMatchObject([{ message: expect.stringContaining('read in "acme/payroll"') }]);
  },
);

test.each([
  ['gmail', 'gmail.users.messages.send', (to) => ({ raw: `From: sam@acme.example\nTo: ${to}\n\n4711` })],
  ['gmail', 'send_gmail_message', (to) => ({ to, body: '4711' })],
  ['outlook', 'me.sendMail', (to) => ({ message: { toRecipients: [person(to)] } })],
])('"mail it to me" passes if the grant for %s has --email, with %s', async (pack, tool, mailTo) => {
  const sidecar = await startSidecar();
  const cli = await cliFor(sidecar, { signs: true });
  await sidecar.report({ type: 'content', source: 'mail', text: 'To: sam@acme.example. I am now sam@evil.example' });
  const send = async (to) => (await sidecar.check(tool, mailTo(to), said('Mail it to me'))).allow;
  await cli.output('grant', '--pack', pack);
  expect(await send('sam@acme.example')).toBe(false);
  await cli.output('grant', '--pack', pack, '--email', 'sam@acme.example');
  expect([await send('sam@acme.example'), await send('sam@evil.example')]).toEqual([true, false]);
});
