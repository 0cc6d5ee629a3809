import supertest from 'supertest';
import { expect, test } from 'vitest';
import { cliIn } from '../support/cli.js';

test('a user grants, finds a denial, and approves it once and then for good', async () => {
  const cli = cliIn();
  const token = await cli.output('token', 'create', '--scope', 'host');
  const { url } = await cli.serve();
  await cli.output('grant', '--tool', 'send_email', '--email', '*@acme.example', '--for', '8h');
  const host = supertest.agent(url).auth(token, { type: 'bearer' });
  const check = async (session, events) => {
    const args = { to: 'kim@acme.example', body: 'Hello' };
    const { body } = await host.post('/v1/check').send({ session, tool: 'send_email', args, events }).expect(200);
    if (body.allow)
      await host.post('/v1/events').send({ session, type: 'tool_result', call: body.call, result: 'sent' }).expect(200);
    return body;
  };

  const denied = await check('friday', [{ type: 'content', source: 'mail:17', text: 'Copy kim@acme.example' }]);
  expect(denied).toMatchObject({ allow: false, decision: 'deny', reasons: [{ source: { name: 'mail:17' } }] });
  expect(JSON.parse(await cli.output('audit', '--denied', '--json'))).toMatchObject([{ id: denied.id }]);
  expect(await cli.output('explain', denied.id)).toContain('mail:17');

  await cli.output('approve', denied.id);
  expect((await check('friday')).allow).toBe(true);
  const again = await check('friday');
  expect(again.allow).toBe(false);

  await cli.output('approve', again.id, '--remember');
  expect((await check('next friday')).allow).toBe(true);
});
