import { expect, test } from 'vitest';
import { HOUR } from '../../src/util/time.js';
import { POISON, poisonedWeek } from '../review/support.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { enrollBrowser, openAsOwner, press, sees, useBrowser, visit } from './support.js';

const newProfile = useBrowser();

async function ownerAt(sidecar) {
  const page = await openAsOwner(await newProfile(), sidecar);
  const keyId = await enrollBrowser(page, sidecar);
  await visit(page, 'approvals');
  return { page, keyId };
}

/** Waits for a call as one who reads it does. */
async function read(page, text) {
  await sees(page.locator('.arguments'), text);
  await page.waitForTimeout(450);
}

test('seventeen answers take eighteen key presses, and the notice covers nothing', async () => {
  const sidecar = await startSidecar();
  const mail = (n) => sidecar.check('send_email', { to: `p${n}@new.example`, subject: `Offer ${n}.` });
  const numbers = Array.from({ length: 17 }, (_, n) => n);
  for (const n of numbers) await mail(n);
  const { page } = await ownerAt(sidecar);
  const keyFor = (n) => 'ars'[n % 3];

  await page.keyboard.press('j');
  for (const n of numbers.toReversed()) {
    await read(page, `Offer ${n}.`);
    await page.keyboard.press(keyFor(n));
  }
  await sees(page, 'Approved once: send_email p0@new.example. Nothing else is waiting.');
  const [notice, view] = [await page.locator('.notice').boundingBox(), await page.locator('main').boundingBox()];
  expect(notice.y + notice.height).toBeLessThanOrEqual(view.y + 1);
  for (const n of numbers) expect((await mail(n)).allow, `call ${n}`).toBe(keyFor(n) !== 'r');
});

test('a key answers no call that has only just come, and none from untrusted content without the tick', async () => {
  const sidecar = await startSidecar();
  const { denial } = await poisonedWeek(sidecar);
  await sidecar.check('send_email', { to: 'kim@new.example' });
  await sidecar.check('send_email', { to: 'lou@new.example' });
  const { page } = await ownerAt(sidecar);
  const waiting = async () => (await sidecar.admin.get('/v1/approvals')).body.approvals.length;

  await page.keyboard.press('j');
  await read(page, 'lou@');
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.arguments')?.textContent.includes('kim@')) return;
      observer.disconnect();
      dispatchEvent(new KeyboardEvent('keydown', { key: 'a' }));
    });
    observer.observe(document.querySelector('main'), { childList: true });
  });
  await page.keyboard.press('a');
  await read(page, 'kim@');
  await page.keyboard.press('j');
  await read(page, POISON);
  await page.keyboard.press('a');
  await page.keyboard.press('x');
  // The tick outlasts a refresh, since the call has not changed.
  await page.waitForResponse(/explanation/);
  await page.waitForTimeout(300);
  expect(await waiting()).toBe(2);
  await page.keyboard.press('a');
  await read(page, 'kim@');
  expect((await sidecar.admin.get(`/v1/approvals/${denial.id}`)).body.status).toBe('approved');
});

test('cards tell calls apart, count repeats and recall a no, and a yes can be taken back with its grant', async () => {
  const sidecar = await startSidecar();
  const mail = (subject) => sidecar.check('send_email', { to: 'kim@new.example', subject });
  await sidecar.admin.post(`/v1/approvals/${(await mail('Payroll')).id}/rejection`).expect(204);
  for (const subject of ['Payroll', 'Lunch', 'Lunch', 'Lunch']) await mail(subject);
  const { page } = await ownerAt(sidecar);
  const [lunch, payroll] = await page.locator('.request').allTextContents();
  expect(lunch).toMatch(/subject Lunch.*asked 3 times/);
  expect(lunch).not.toContain('rejected');
  expect(payroll).toMatch(/subject Payroll.*rejected before/);

  await page.keyboard.press('j');
  await press(page, 'Approve and remember');
  await sees(page, 'rejected before');
  await sees(page, 'Take back');
  await page.keyboard.press('u');
  await sees(page, 'Taken back. The call now counts as rejected. The grant that came with it is revoked.');
  expect(codesOf(await mail('Lunch'))).toContain('rejected');
  expect((await sidecar.admin.get('/v1/grants')).body.grants).toEqual([]);
});

test("the owner signs a pack's grant from the call that lacked it, and reads which grant they revoke", async () => {
  const sidecar = await startSidecar();
  const search = () => sidecar.check('mcp__gmail__search_emails', { query: 'invoice' });
  expect((await search()).allow).toBe(false);
  const { page } = await ownerAt(sidecar);
  await page.keyboard.press('j');
  await page.getByRole('link', { name: 'Sign the grant of the pack gmail' }).click();
  await sees(page, /any address, .*even if its origin is/);
  await page.getByLabel('Days').selectOption('7');
  await page.getByRole('button', { name: 'Sign', exact: true }).click();
  await sees(page, 'Signed the grant of the pack gmail');
  expect((await search()).allow).toBe(true);
  const [{ id, issuedAt, expiresAt }] = (await sidecar.admin.get('/v1/grants')).body.grants;
  expect((Date.parse(expiresAt) - Date.parse(issuedAt)) / HOUR).toBeCloseTo(7 * 24);

  await press(page, 'Revoke');
  expect(await page.getByRole('dialog').textContent()).toMatch(new RegExp(`pack:gmail/\\* for default.*${id}`));
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await search()).allow).toBe(true);
});

test("a browser with a wrong clock signs, and trouble with the sidecar's clock or the key is said plainly", async () => {
  const sidecar = await startSidecar();
  for (const n of [1, 2]) await sidecar.check('share', { note: `call ${n}` });
  const { page, keyId } = await ownerAt(sidecar);
  await page.evaluate((behind) => {
    const { now } = Date;
    Date.now = () => now() - behind;
  }, HOUR);
  await page.keyboard.press('j');
  await press(page, 'Approve once');
  await read(page, 'call 1');

  sidecar.time.offset += HOUR;
  await press(page, 'Approve once');
  await sees(page, "The sidecar's clock differs");
  sidecar.time.offset -= HOUR;
  await page.route('**/v1/grants', async (route) => {
    await sidecar.admin.delete(`/v1/keys/${keyId}`);
    await route.continue();
  });
  await press(page, 'Approve once');
  await sees(page, "This browser's key has been revoked");
  await sees(page, 'zonegate console --enroll');
});

test('a click answers no call that has only just come, also where an error stood before it', async () => {
  const sidecar = await startSidecar();
  const { id } = await sidecar.check('send_email', { to: 'kim@new.example' });
  await sidecar.check('send_email', { to: 'lou@new.example' });
  const { page } = await ownerAt(sidecar);
  await page.keyboard.press('j');
  await read(page, 'lou@');
  await page.evaluate(() => {
    new MutationObserver(() => {
      if (document.querySelector('.arguments')?.textContent.includes('kim@'))
        document.querySelector('.answer .primary').click();
    }).observe(document.querySelector('main'), { childList: true });
  });
  await page.route(`**/${id}/explanation`, (route) => route.abort());
  await press(page, 'Approve once');
  await sees(page, 'That did not work');
  await page.unrouteAll();
  await read(page, 'kim@');
  expect((await sidecar.admin.get(`/v1/approvals/${id}`)).body.status).toBe('pending');
  await press(page, 'Approve once');
  await sees(page, 'Nothing else is waiting');
});

test('a call shows its subject and the end of a long host, and nothing of it stays open once it is erased', async () => {
  const sidecar = await startSidecar();
  const url = `https://firm.example.${`${'a'.repeat(60)}.`.repeat(3)}evil.example/in`;
  await sidecar.check('fetch_page', { url }, { subject: 'customer-17' });
  const { page } = await ownerAt(sidecar);
  for (const view of ['decisions', 'approvals']) {
    await visit(page, view);
    await sees(page, 'subject customer-17');
    expect(await page.locator('.clipped .value').textContent()).toMatch(/^https:\/\/firm\.exa⋯a+\.evil\.example\/in$/);
  }
  await page.keyboard.press('j');
  await read(page, url);
  await sees(page.locator('.heading'), 'subject customer-17');
  await sidecar.admin.post('/v1/erasures').send({ subject: 'customer-17' });
  await sees(page, 'That did not work');
  expect(await page.locator('main').textContent()).not.toMatch(/fetch_page|customer-17/);
});
