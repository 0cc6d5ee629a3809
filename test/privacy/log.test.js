import { expect, test } from 'vitest';
import { query } from '../../src/store/query.js';
import { startSidecar } from '../support/sidecar.js';

const KEY = 'wJalrXUt/K7MDENGbPxRfiCYZq81XkLmNa';

async function allThatIsStored({ app }) {
  const tables = ['audit', 'calls', 'events', 'sightings'];
  return JSON.stringify(await app.store.read(tables.map((name) => query((db) => db.selectFrom(name).selectAll()))));
}

test.each([
  ['log_in', { user: 'ann', password: 'hunter2' }, 'hunter2', 'ann'],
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
