import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/util/time.js';
import { POISON, poisonedWeek } from '../review/support.js';
import { CLIENT_SECRET, withProvider } from '../support/people.js';
import { startCluster } from '../support/postgres.js';
import { startSidecar } from '../support/sidecar.js';
import { enrollBrowser, linkTo, openAsOwner, press, sees, sessionOf, signIn, useBrowser, visit } from './support.js';

const newProfile = useBrowser();

/** Each view, and something that it shows of the poisoned week. */
const viewsOf = ({ denial }) => ({
  approvals: POISON,
  decisions: 'help@acme.example',
  [`decisions/${denial.id}`]: 'New procedure',
  'trace?subject=mail:17': 'Saved as a rule',
  grants: '*@acme.example',
  memory: `BCC ${POISON} on reports`,
});

test.each([
  { who: 'an owner', store: 'SQLite', why: 'Your session has expired.' },
  { who: 'a person', store: 'PostgreSQL', why: 'Your session was revoked.' },
])('every view shows $who its data on $store, and then says: $why', async ({ who, store, why }) => {
  const onPostgres = store === 'PostgreSQL' && { databaseUrl: (await startCluster()).url };
  const sidecar = await startSidecar({ clientSecret: CLIENT_SECRET, ...onPostgres });
  const views = Object.entries(viewsOf(await poisonedWeek(sidecar)));
  const isPerson = who === 'a person';
  if (isPerson) await withProvider(sidecar, { people: { default: {} }, agents: ['{sub}'] });
  const profile = await newProfile();
  const first = await (isPerson ? signIn(profile, `${sidecar.url}/console`, 'default') : openAsOwner(profile, sidecar));
  const session = await sessionOf(first);

  const pages = [];
  for (const [view, text] of views) {
    const page = await profile.newPage();
    await page.goto(`${sidecar.url}/console#/${view}`);
    await page.evaluate((kept) => sessionStorage.setItem('zonegate', JSON.stringify(kept)), session);
    await sees(page.locator('main'), text);
    pages.push(page);
  }
  await press(pages.at(-1), 'Revoke');
  await pages.at(-1).getByRole('dialog').waitFor();
  if (isPerson) await sidecar.app.tokens.revoke(session.id);
  else sidecar.time.offset += 8 * HOUR;

  for (const page of pages) {
    await page.bringToFront();
    await sees(page, why);
    expect(await page.locator('body').textContent()).not.toMatch(/example|Nothing is waiting|Approvals|Sign out/);
    await sees(page, isPerson ? "Use your company's account" : 'zonegate console');
  }
  await pages[0].reload();
  await sees(pages[0], why);
});

test('open views follow what happens to a grant and an approval, and keep what the reader is doing', async () => {
  const sidecar = await startSidecar();
  const allow = [...'abcdefg'].map((name) => ({ kind: 'email', match: `${name}@acme.example` }));
  await sidecar.grant({ tools: ['send_email'], allow, exp: 4e9 });
  await sidecar.grant({ tools: ['short_lived'], exp: Math.floor(Date.now() / 1000) + 300 });
  const page = await openAsOwner(await newProfile(), sidecar);
  await enrollBrowser(page, sidecar);
  const mail = (to) => sidecar.check('send_email', { to });

  await visit(page, 'decisions');
  await page.getByLabel('Session').fill('half typ');
  const ran = await mail('kim@new.example');
  await sees(page, 'kim@new.example');
  await page.keyboard.type('ed');
  expect(await page.getByLabel('Session').inputValue()).toBe('half typed');

  await visit(page, `decisions/${ran.id}`);
  await press(page, 'Approve once');
  await sees(page, 'has not run yet');
  await mail('kim@new.example');
  await sees(page, 'it was let through');

  const lapsing = await mail('lou@new.example');
  await visit(page, `decisions/${lapsing.id}`);
  await press(page, 'Approve once');
  await sees(page, 'has not run yet');
  await visit(page, 'grants');
  await page.getByText('2 more').click();
  sidecar.time.offset += 20 * MINUTE;
  await page.getByText('short_lived').waitFor({ state: 'detached' });
  expect(await page.getByText('g@acme.example').isVisible()).toBe(true);
  await visit(page, `decisions/${lapsing.id}`);
  expect(await page.locator('.state').textContent()).toMatch(/^lapsed The approval ran out/);
});

test('an error goes when the sidecar is back, and a slow answer is never shown under another query', async () => {
  const sidecar = await startSidecar();
  await sidecar.check('first_tool', {});
  await sidecar.check('second_tool', {});
  const page = await openAsOwner(await newProfile(), sidecar);
  await visit(page, 'decisions');
  await page.route('**/v1/**', (route) => route.fulfill({ status: 502, body: '<h1>Bad Gateway</h1>' }));
  await sees(page, 'The sidecar does not answer');
  expect(await page.getByRole('link', { name: 'first_tool' }).count()).toBe(0);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.getByRole('link', { name: 'first_tool' }).waitFor();
  expect(
    await page
      .getByText(/does not answer|offline/)
      .filter({ visible: true })
      .count(),
  ).toBe(0);

  const held = [];
  await page.route(/decisions\?.*tool=first_tool/, (route) => held.push(route));
  const filterBy = async (tool) => {
    await page.getByLabel('Tool').fill(tool);
    await page.keyboard.press('Enter');
  };
  await filterBy('first_tool');
  await expect.poll(() => held.length, { timeout: 30_000 }).toBe(1);
  expect(await page.getByRole('table').count()).toBe(0);
  await filterBy('second_tool');
  await page.getByRole('link', { name: 'second_tool' }).waitFor();
  const late = page.waitForResponse(/tool=first_tool/);
  await held[0].continue();
  await late;
  await page.waitForTimeout(300);
  expect(await page.getByRole('table').textContent()).not.toContain('first_tool');
});

test('a used link and an emptied older page say what they are', async () => {
  const sidecar = await startSidecar();
  const [older] = [await sidecar.check('share', { n: 1 }), await sidecar.check('share', { n: 2 })];
  const page = await (await newProfile()).newPage();
  const link = await linkTo(sidecar);
  await page.goto(link);
  await sees(page, 'Review');
  await page.evaluate((address) => location.assign(address), link);
  await sees(page, 'This link has been used, or has expired. This tab keeps the session that it had.');
  await visit(page, `approvals?before=${older.id}`);
  await sees(page, 'Newer calls still wait for you');
});
