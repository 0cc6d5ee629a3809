import { expect, test } from 'vitest';
import { approvalOf } from '../../src/review/offer.js';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { startSidecar } from '../support/sidecar.js';

const ask = (sidecar, more) => sidecar.check('send_email', { to: 'kim@acme.example' }, more);
const statusOf = async (client, id, wait = 0) =>
  (await client.get(`/v1/approvals/${id}`).query({ wait }).expect(200)).body.status;
const approve = async (sidecar, id) => sidecar.grant(approvalOf(await sidecar.app.audit.decision(id, Agents.all)));

test('a client that waits on one sidecar hears of an approval on another', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  const { id } = await ask(sidecar);
  expect(await statusOf(sidecar.host, id, 0.2)).toBe('pending');
  const waiting = statusOf(sidecar.host, id, 50);
  await approve(replica, id);
  expect(await waiting).toBe('approved');
  expect((await ask(sidecar)).allow).toBe(true);
});

test('one answer serves every repeat of a call before it, and none after it', async () => {
  const sidecar = await startSidecar();
  const [first, second] = [await ask(sidecar), await ask(sidecar)];
  await approve(sidecar, second.id);
  await sidecar.report({ type: 'tool_result', call: (await ask(sidecar)).call, result: 'sent' });
  const third = await ask(sidecar);
  const statuses = await Promise.all([first, second, third].map(({ id }) => statusOf(sidecar.host, id)));
  expect(statuses).toEqual(['approved', 'approved', 'pending']);
});

test('a request expires after a day, and a final denial is never pending', async () => {
  const sidecar = await startSidecar();
  const { id } = await ask(sidecar);
  const final = await ask(sidecar, { role: 'observer' });
  expect(await statusOf(sidecar.host, final.id, 50)).toBe('rejected');
  sidecar.time.offset += DAY;
  expect(await statusOf(sidecar.host, id, 50)).toBe('expired');
});

test('a token sees only its own agent, and a role token only its own session', async () => {
  const sidecar = await startSidecar();
  const { id } = await ask(sidecar);
  const holderOf = async (request) => sidecar.as((await sidecar.app.tokens.create(request)).token);
  expect(await statusOf(await holderOf({ scope: 'role', role: 'executor', session: 'main' }), id)).toBe('pending');
  await (await holderOf({ scope: 'role', role: 'executor', session: 'other' })).get(`/v1/approvals/${id}`).expect(404);
  await (await holderOf({ scope: 'host', agent: 'other' })).get(`/v1/approvals/${id}`).expect(404);
});

test('a wait ends with an answer when the sidecar shuts down', async () => {
  const sidecar = await startSidecar();
  const { id } = await ask(sidecar);
  const waiting = statusOf(sidecar.host, id, 300);
  await statusOf(sidecar.host, id, 0.2);
  await sidecar.restart();
  expect(await waiting).toBe('pending');
});
