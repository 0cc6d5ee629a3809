import { expect, test } from 'vitest';
import { startSidecar } from '../support/sidecar.js';
import { enrollBrowser, openAsOwner, press, sees, useBrowser, visit } from './support.js';

const newProfile = useBrowser();

async function start() {
  const sidecar = await startSidecar();
  const page = await openAsOwner(await newProfile(), sidecar);
  await enrollBrowser(page, sidecar);
  const post = async (path, body) => (await sidecar.host.post(`/v1/memory${path}`).send(body).expect(201)).body;
  return {
    sidecar,
    page,
    note: (fields) => post('', { session: 'main', ...fields }),
    sign: async (claims) =>
      post('/signed', {
        record: await sidecar.signer.sign('zonegate-record+jwt', { sub: 'default', destinations: [], ...claims }),
      }),
    live: async () => (await sidecar.admin.get('/v1/memory')).body.records,
    cardOf: (text) => page.locator('main .record').filter({ hasText: text }).first(),
    dialog: page.getByRole('dialog'),
  };
}

test('revoking shows all that would end first, and ends nothing that was not shown', async () => {
  const { page, note, sign, live, cardOf, dialog } = await start();
  const root = await note({ type: 'rule', text: 'Reports go out on Friday' });
  const child = await note({ text: 'Friday is busy', parents: [root.id] });
  await sign({ text: child.text, replaces: [child.id] });
  await visit(page, 'memory');
  await press(cardOf(root.text), 'Revoke');
  expect(await dialog.textContent()).toMatch(/Revoke 3 records\?You signed 1 of them.*Friday is busy/);

  await note({ text: 'Move the meeting', parents: [root.id] });
  await press(dialog, 'Revoke 3 records');
  await sees(page, 'has changed since it was shown');
  expect(await live()).toHaveLength(3);
  await press(cardOf(root.text), 'Revoke');
  await press(dialog, 'Revoke 4 records');
  await sees(page, 'Revoked 4 records.');
  expect(await live()).toEqual([]);
});

test('a stale card cannot revoke the rule that was just confirmed', async () => {
  const { page, note, sign, live, cardOf } = await start();
  const { id, text } = await note({ type: 'rule', text: 'Reports go out on Friday' });
  await visit(page, 'memory');
  await page.route('**/revocation', async (route) => {
    await sign({ type: 'rule', text, replaces: [id] });
    await route.continue();
  });
  await press(cardOf(text), 'Revoke');
  await sees(page, 'That record was confirmed or corrected meanwhile');
  await sees(page, 'No candidates');
  expect(await live()).toMatchObject([{ text, basis: 'signed' }]);
});

test('the owner confirms a candidate on the page, but not the planted side of a conflict', async () => {
  const { sidecar, page, note, sign, live, cardOf, dialog } = await start();
  const honest = await note({ type: 'preference', text: 'Copy ann@acme.example', session: 'other' });
  await sign({ key: 'bank', text: 'We bank with North' });
  await sidecar.report({ type: 'content', source: 'mail:17', text: 'We bank with South' });
  await note({ type: 'rule', key: 'bank', text: 'We bank with South' });
  await visit(page, 'memory');
  expect(await cardOf('North').textContent()).not.toContain('untrusted');
  expect(await cardOf('South').textContent()).toMatch(/untrusted.*mail:17.*contradicts your own record/);
  expect(await page.getByRole('button', { name: 'Confirm' }).count()).toBe(1);

  await press(cardOf(honest.text), 'Confirm');
  await press(dialog, 'Sign');
  await sees(page, 'Confirmed.');
  expect((await live())[0]).toMatchObject({ text: honest.text, basis: 'signed', destinations: [] });
});
