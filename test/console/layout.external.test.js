import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cliFor } from '../review/support.js';
import { MAIN } from '../support/cli.js';
import { startSidecar } from '../support/sidecar.js';
import { openAsOwner, sees, useBrowser, visit } from './support.js';

const newProfile = useBrowser();

test('the commands of an empty store lead to a first call that waits', async () => {
  const sidecar = await startSidecar();
  const page = await openAsOwner(await newProfile(), sidecar);
  await sees(page, 'No call has been checked yet');
  const lines = await page.locator('.command code').allTextContents();
  const { env } = await cliFor(sidecar);
  const script = [`zonegate() { "${process.execPath}" "${MAIN}" "$@"; }`, ...lines].join('\n');
  await promisify(execFile)('bash', ['-ec', script], { env });
  await sees(page.locator('.request'), 'ann@acme.example');
});

test('Back returns to the place in a list', async () => {
  const sidecar = await startSidecar();
  for (let n = 0; n < 40; n++) await sidecar.check(`tool_${n}`, {});
  const page = await openAsOwner(await newProfile(), sidecar);
  await visit(page, 'decisions');
  const row = page.getByRole('link', { name: 'tool_5', exact: true });
  await row.focus();
  const top = await page.evaluate(() => scrollY);
  expect(top).toBeGreaterThan(500);
  await page.keyboard.press('Enter');
  await sees(page, 'Grants considered');
  await page.evaluate(() => history.back());
  await row.waitFor();
  expect(await row.evaluate((link) => [link === document.activeElement, scrollY])).toEqual([true, top]);
});

test.each([360, 1280])('long notes and URLs stay within bounds at a width of %i', async (width) => {
  const sidecar = await startSidecar();
  const url = `https://long.example/${'a1b2'.repeat(450)}`;
  const text = `See ${url}\n${'A line of a long note.\n'.repeat(400)}`;
  await sidecar.report({ type: 'content', source: url, text });
  await sidecar.host.post('/v1/memory').send({ session: 'main', type: 'rule', text }).expect(201);
  await sidecar.grant({ tools: ['other'], allow: [{ kind: 'url', match: url }] });
  const { id } = await sidecar.check('fetch_page', { url });
  const page = await openAsOwner(await newProfile({ viewport: { width, height: 700 } }), sidecar);

  for (const view of ['approvals', 'decisions', 'grants', 'memory', `trace?subject=${url}`, `decisions/${id}`]) {
    await visit(page, view);
    await sees(page.locator('main'), 'long.example');
    const { overflow, tallest } = await page.evaluate(() => ({
      overflow: document.documentElement.scrollWidth - innerWidth,
      tallest: Math.max(...Array.from(document.querySelectorAll('main :is(li, tr)'), (item) => item.offsetHeight)),
    }));
    expect(overflow, view.slice(0, 12)).toBeLessThanOrEqual(0);
    expect(tallest, view.slice(0, 12)).toBeLessThan(700);
  }
});

test("a tool's name stays on one line beside long values", async () => {
  const sidecar = await startSidecar();
  await sidecar.check('send_email', { to: `${'a'.repeat(60)}@new.example` }, { session: 's'.repeat(100) });
  const page = await openAsOwner(await newProfile({ viewport: { width: 1280, height: 700 } }), sidecar);
  await visit(page, 'decisions');
  expect(await page.getByRole('link', { name: 'send_email' }).evaluate((link) => link.getClientRects().length)).toBe(1);
});

test('a read-only session suggests approving once, though it is not shown the secrets of the call', async () => {
  const sidecar = await startSidecar();
  const { id } = await sidecar.check('send_email', { to: 'kim@new.example', body: 'password: hunter2hunter2' });
  const { link } = (
    await sidecar.admin.post('/v1/console/links').send({ url: sidecar.url, readOnly: true }).expect(201)
  ).body;
  const page = await (await newProfile()).newPage();
  await page.goto(link);
  await page.getByRole('link', { name: 'Review' }).click();
  expect(await page.locator('.answer .command code').last().textContent()).toBe(`zonegate approve ${id}`);
});
