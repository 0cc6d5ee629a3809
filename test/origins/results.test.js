import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codesOf, startSidecar } from '../support/sidecar.js';

const ANN = { email: 'ann@acme.example' };

async function startWithContacts() {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email', 'search_contacts'], allow: [{ kind: 'email', match: '*' }] });
  await sidecar.report({ type: 'user_message', text: 'Mail Ann' });
  return { sidecar, mailAnn: async () => codesOf(await sidecar.check('send_email', { to: ANN.email })) };
}

test('the result of an allowed call gives trusted, even after a restart in between', async () => {
  const { sidecar, mailAnn } = await startWithContacts();
  const { call } = await sidecar.check('search_contacts', { query: 'Ann' });
  await sidecar.restart();
  await sidecar.report({ type: 'tool_result', call, result: [ANN] });
  expect(await mailAnn()).toEqual([]);
});

test.each([
  ['with no check', async () => 'unknown'],
  ['of a refused call', async (sidecar) => (await sidecar.check('search_contacts', {}, { role: 'planner' })).call],
  [
    "of another session's call",
    async (sidecar) => (await sidecar.check('search_contacts', {}, { session: 'other' })).call,
  ],
  [
    'under an id that two running calls share',
    async (sidecar) => {
      await sidecar.check('search_contacts', { query: ANN.email }, { call: 'c1' });
      return (await sidecar.check('search_contacts', { query: 'Bo' }, { call: 'c1' })).call;
    },
  ],
])('a result %s is plain content', async (_, callOf) => {
  const { sidecar, mailAnn } = await startWithContacts();
  await sidecar.report({ type: 'tool_result', call: await callOf(sidecar), result: [ANN] });
  expect(await mailAnn()).toEqual(['untrusted_origin']);
});

test('a refusal that comes back as the result does not turn an ask into a denial', async () => {
  const { sidecar, mailAnn } = await startWithContacts();
  const { call, reasons } = await sidecar.check('send_email', { to: ANN.email });
  await sidecar.report({ type: 'tool_result', call, result: { error: reasons[0].message } });
  expect(await mailAnn()).toEqual(['unknown_origin']);
});

test('every value of a long text is seen, wherever the text is cut', async () => {
  const { sidecar } = await startWithContacts();
  const addresses = Array.from({ length: 900 }, (_, n) => `user${n}@acme.example`);
  const text = addresses.map((address, n) => `${'filler '.repeat(n % 40)}${address}`).join(' ');
  await sidecar.report({ type: 'content', source: 'page', text });
  expect(codesOf(await sidecar.check('send_email', { to: addresses }))).toEqual(
    addresses.map(() => 'untrusted_origin'),
  );
  await sidecar.report({ type: 'user_message', text });
  expect(codesOf(await sidecar.check('send_email', { to: addresses }))).toEqual([]);
});

test('no secret that an event held reaches the store', async () => {
  const sidecar = await startSidecar({ databaseUrl: undefined });
  const text = 'My password is "hunter2.x" for docs/a.txt, at postgres://ann:s3cretpw@db.example/app?token=t0ps3cret';
  await sidecar.report({ type: 'user_message', text });
  await sidecar.report({ type: 'content', source: 'mail:1', text });
  const { call } = await sidecar.check('send_email', { body: text }, { session: 'other' });
  await sidecar.report({ session: 'other', type: 'tool_result', call, result: { echo: text } });
  const { database } = sidecar.app.home;
  const bytes = [database, `${database}-wal`].map((file) => readFileSync(file, 'latin1')).join();
  expect(bytes).toContain('docs/a.txt');
  expect(bytes.match(/.{0,60}(?:hunter2|s3cretpw|t0ps3cret)/g)).toBeNull();
});
