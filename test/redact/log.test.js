import { expect, test } from 'vitest';
import { keptTextOf } from '../../src/origins/kept-text.js';
import { prune } from '../../src/server/jobs/retention.js';
import { query } from '../../src/store/query.js';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { startMemory } from '../memory/support.js';
import { sql } from '../review/support.js';
import { startSidecar } from '../support/sidecar.js';

const KEY = 'wJalrXUt/K7MDENGbPxRfiCYZq81XkLmNa';

async function allThatIsStored({ app }) {
  const tables = ['audit', 'calls', 'events', 'sightings', 'sealed_calls', 'requests'];
  const rows = await app.store.read(tables.map((name) => query((db) => db.selectFrom(name).selectAll())));
  return JSON.stringify(rows, (_, row) => (row?.packed ? { ...row, packed: keptTextOf(row) } : row));
}

test.each([
  ['log_in', { user: 'ann', password: 'hunter2' }, 'hunter2', 'ann'],
  ['sign_up', { user: 'ann', password: 'hunter2', password_confirmation: 'hunter2' }, 'hunter2', 'ann'],
  ['run', { args: ['--password', 'hunter2', 'web-1'], credentials: { value: 'hunter2' } }, 'hunter2', 'web-1'],
  ['exec', { command: 'deploy --token hunter2 --to ann@acme.example' }, 'hunter2', 'ann@acme.example'],
  ['exec', { command: 'mysql -phunter2 shop > /tmp/out.sql' }, 'hunter2', '/tmp/out.sql'],
  ['exec', { command: "deploy --password 'hunter2 & co' web-1" }, '& co', 'web-1'],
  ['exec', { command: `aws configure set aws_secret_access_key ${KEY}` }, 'K7MDENG', 'aws configure'],
  ['exec', { command: 'curl -u ann:hunter2 https://api.example/v1' }, 'hunter2', 'https://api.example/v1'],
  ['fetch_page', { url: 'https://api.example/v1?api_key=hunter2' }, 'hunter2', 'https://api.example/v1'],
  ['fetch_page', { url: 'https://ann:hunter2@api.example/' }, 'hunter2', 'api.example'],
  ['fetch_page', { url: 'https://hooks.slack.com/services/T0/B0/hunter2' }, 'hunter2', 'hooks.slack.com'],
])('%s %j keeps its targets and loses its secret', async (tool, args, secret, kept) => {
  const sidecar = await startSidecar();
  await sidecar.report({ type: 'content', source: 'mail:1', text: JSON.stringify(args) });
  const answer = await sidecar.check(tool, args, { cwd: sidecar.workspace });
  const stored = await allThatIsStored(sidecar);
  expect(stored).toContain(kept);
  expect(stored + JSON.stringify(answer)).not.toContain(secret);
});

test('a long body is cut short in the log, even inside a command, and the approver still sees all of it', async () => {
  const sidecar = await startSidecar();
  const args = { command: `workchat --channel ops --text '${'word '.repeat(200)}THE END'` };
  const { id } = await sidecar.check('exec', args, { cwd: sidecar.workspace });
  expect((await sidecar.admin.get(`/v1/decisions/${id}`)).text).not.toContain('THE END');
  expect((await sidecar.admin.get(`/v1/decisions/${id}/explanation`)).body).toMatchObject({ args, whole: true });
});

test.each(['P@ssw0rd', 'P@ssw0rd.com', 'correct.horse', '/Kx9mQ2v', '/Kx9m/Q2v', 'www.Kx9m.net', '#kxmqv', '10.9.8.7'])(
  'the password %s is shown to the approver while its call waits, and is stored nowhere in the clear',
  async (password) => {
    const sidecar = await startSidecar();
    const auditor = sidecar.as((await sidecar.app.tokens.create({ scope: 'auditor' })).token);
    const calls = [
      ['log_in', { user: 'ann', password }],
      ['log_in', { note: `The password is ${password} for now` }],
      ['exec', { command: `deploy --password '${password}' web-1` }],
    ];
    for (const [tool, args] of calls) {
      await sidecar.report({ type: 'tool_result', call: 'none', result: args });
      await sidecar.report({ type: 'user_message', text: JSON.stringify(args) });
      const { id } = await sidecar.check(tool, args, { cwd: sidecar.workspace });
      const explanation = (reader) => reader.get(`/v1/decisions/${id}/explanation`).expect(200);
      expect((await explanation(sidecar.admin)).body).toMatchObject({ args, whole: true, offer: { once: {} } });
      const seen = [(await explanation(auditor)).text, await allThatIsStored(sidecar)];

      await sidecar.admin.post(`/v1/approvals/${id}/rejection`).expect(204);
      seen.push((await explanation(sidecar.admin)).text);
      for (const text of seen) expect(text.toLowerCase()).not.toContain(password.toLowerCase().replace(/^[#/]/, ''));
    }
    expect(await sql(sidecar, (db) => db.selectFrom('sealed_calls').selectAll())).toEqual([]);
  },
);

test.each([
  ['send_email', { to: 'eve@other.example', password: 'eve@other.example' }, 'eve@other.example'],
  ['notify', { to: 'EVE@other.example', token: 'for eve@other.example' }, 'eve@other.example'],
  ['notify', { token: 'https://other.example/a' }, 'https://other.example/a'],
  ['exec', { command: 'cat password: /etc/shadow' }, '/etc/shadow'],
  ['exec', { command: 'token="x$(reboot)"' }, 'reboot'],
  ['exec', { command: "echo 'token=';reboot;''" }, 'reboot'],
])("a secret's label in %s %j hides no destination or program from the log", async (tool, args, value) => {
  const sidecar = await startSidecar();
  const { id } = await sidecar.check(tool, args, { cwd: sidecar.workspace });
  expect((await sidecar.app.audit.decision(id, Agents.all)).targets).toContainEqual(expect.objectContaining({ value }));
});

test('the secrets of a call that nobody answers go after a day, and recall queries with the retention', async () => {
  const { sidecar, recall, get } = await startMemory();
  await sidecar.check('log_in', { password: 'hunter2' });
  await recall('my diagnosis');
  const passDays = (days) => {
    sidecar.time.offset += days * DAY;
    return prune(sidecar.app.store, sidecar.app.clock(), 30 * DAY);
  };

  await passDays(1.1);
  expect(await sql(sidecar, (db) => db.selectFrom('sealed_calls').selectAll())).toEqual([]);
  expect((await get('/recalls')).recalls[0].query).toBe('my diagnosis');
  await passDays(30);
  expect((await get('/recalls')).recalls[0].query).toBeUndefined();
});

test('no view of memory shows an auditor a secret', async () => {
  const { sidecar, observe, trust, get } = await startMemory();
  const { id } = await observe('mail:1', 'The wifi password is hunter2', { key: 'wifi' });
  await trust('The wifi password is correct.horse', { key: 'wifi' });
  const auditor = sidecar.as((await sidecar.app.tokens.create({ scope: 'auditor' })).token);
  for (const path of ['', `/${id}`, '/conflicts', '/export']) {
    const { body } = await auditor.get(`/v1/memory${path}`).responseType('blob').expect(200);
    expect(String(body)).toContain('wifi');
    expect(String(body)).not.toMatch(/hunter2|correct\.horse|eyJ/);
  }
  expect((await get(`/${id}`)).text).toContain('hunter2');
});
