import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN } from '../support/cli.js';
import { startSidecar } from '../support/sidecar.js';
import { eventually } from './receivers.js';
import { cliFor } from './support.js';

async function follow({ env, folder }, ...args) {
  const child = spawn(process.execPath, [MAIN, 'audit', '--follow', '--json', ...args], { env, cwd: folder });
  const closed = once(child, 'close');
  onTestFinished(() => child.kill());
  const ids = [];
  createInterface(child.stdout).on('line', (line) => ids.push(JSON.parse(line).id));
  await once(child.stderr, 'data');
  return { child, closed, ids };
}

const share = async ({ app }, agent) => (await app.gate.check({ agent, session: 'a', tool: 'share', args: {} })).id;

test('following misses and repeats nothing across a restart of the sidecar, and one of its own', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  await share(sidecar, 'default');
  const cli = await cliFor(sidecar);
  const first = await follow(cli, '--tool', 'share', '--cursor', 'place');
  await replica.check('invite', {});
  const expected = [await share(replica, 'new')];
  await eventually(() => expect(first.ids).toEqual(expected));

  await sidecar.restart();
  expected.push(await share(replica, 'default'), await share(replica, 'newer'));
  await cliFor(sidecar);
  await eventually(() => expect(first.ids).toEqual(expected));
  await eventually(() => expect(readFileSync(join(cli.folder, 'place'), 'utf8')).toContain('newer'));
  first.child.kill('SIGKILL');
  await first.closed;

  const missed = [await share(replica, '__proto__'), await share(replica, 'new')];
  const second = await follow(cli, '--tool', 'share', '--cursor', 'place');
  await eventually(() => expect(second.ids.toSorted()).toEqual(missed.toSorted()));
});

test("an agent's auditor resumes only that chain, and stops when its token is revoked", async () => {
  const sidecar = await startSidecar();
  const { id, token } = await sidecar.app.tokens.create({ scope: 'auditor', agent: 'mine' });
  const { env, folder } = await cliFor(sidecar);
  await share(sidecar, 'other');
  const own = await share(sidecar, 'mine');
  writeFileSync(join(folder, 'place'), '[]');
  const remote = { ...env, ZONEGATE_URL: sidecar.url, ZONEGATE_ADMIN_TOKEN: token };
  const { ids, closed } = await follow({ env: remote, folder }, '--cursor', 'place');
  await eventually(() => expect(ids).toEqual([own]));
  await sidecar.admin.delete(`/v1/tokens/${id}`).expect(204);
  expect(await closed).toEqual([1, null]);
  expect(readFileSync(join(folder, 'place'), 'utf8')).not.toContain('other');
});

test('a file that is no cursor is named, and left as it is', async () => {
  const cli = await cliFor(await startSidecar());
  writeFileSync(join(cli.folder, 'notes'), 'mine');
  expect(await cli.run(['audit', '--cursor', 'notes'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('notes is not a cursor'),
  });
  expect(readFileSync(join(cli.folder, 'notes'), 'utf8')).toBe('mine');
});
