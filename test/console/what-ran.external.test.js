import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/util/time.js';
import { leakAmongDenials } from '../review/support.js';
import { startSidecar } from '../support/sidecar.js';
import { openAsOwner, useBrowser } from './support.js';

const newProfile = useBrowser();

async function openView(sidecar, name, options) {
  const page = await openAsOwner(await newProfile(options), sidecar);
  await page.getByRole('link', { name }).first().click();
  await page.getByRole('heading', { name }).waitFor();
  return page;
}

test('a trace of a domain opens with the one call that got out, and shows the mail that planted it', async () => {
  const sidecar = await startSidecar();
  await leakAmongDenials(sidecar);
  const page = await openView(sidecar, 'Trace');
  await page.getByRole('textbox').fill('*@evil.example');
  await page.getByRole('button', { name: 'Trace' }).click();

  const answer = page.getByRole('region', { name: 'What got out' });
  expect(await answer.getByRole('heading').textContent()).toBe('1 call ran. 61 calls did not run.');
  expect(await answer.locator('.value').allTextContents()).toHaveLength(11);
  expect(await answer.textContent()).toMatch(/ran after a yes at the host's prompt.*other@evil\.example/);
  const history = page.getByRole('list', { name: 'History' });
  expect(await history.locator('dd').allTextContents()).toEqual(['IT <it@helpdesk.example>', 'New procedure']);
  await page.getByRole('link', { name: 'Later' }).click();
  await history
    .getByText("Yes at the host's prompt", { exact: false })
    .getByRole('link', { name: 'See the call' })
    .click();
  await page.getByRole('heading', { name: /send_email ran after a yes/ }).waitFor();
});

test('the totals and the list tell a call that ran from those that were stopped', async () => {
  const sidecar = await startSidecar();
  await leakAmongDenials(sidecar);
  const page = await openView(sidecar, 'Decisions');
  await page.getByLabel('Tool').fill('Send_Email');
  await page.getByLabel('Destination').fill('evil.example');
  await page.getByRole('button', { name: 'Filter' }).click();
  await page.getByRole('img', { name: /^61 denied and 0 asked, 1 refused but ran/ }).waitFor();
  await page.getByRole('link', { name: '1 Refused, but ran' }).click();
  await page.getByRole('cell', { name: 'deny' }).first().waitFor({ state: 'detached' });
  await expect
    .poll(() => page.getByRole('combobox', { name: 'Ran', exact: true }).inputValue(), { timeout: 10_000 })
    .toBe('true');
  expect(await page.locator('tbody tr').allTextContents()).toEqual([
    expect.stringMatching(/^ran .*other@evil\.example \+10/),
  ]);
});

test.each([
  ['Asia/Kolkata', 1],
  ['Asia/Kathmandu', 7],
  ['Europe/Berlin', 1],
])("in %s a refusal lies within its bar's time", async (timezoneId, days) => {
  const sidecar = await startSidecar();
  const at = Math.floor(Date.now() / HOUR - 3) * HOUR + 50 * MINUTE;
  sidecar.time.offset = at - Date.now();
  await sidecar.check('share', {});
  sidecar.time.offset = 0;
  const page = await openView(sidecar, 'Decisions', { timezoneId, locale: 'en-GB' });
  if (days === 1) await page.getByLabel('Period').selectOption('Last 24 hours');
  const step = days === 1 ? 1 : 6;
  await page.getByText(`Refusals in each ${step === 1 ? 'hour' : '6 hours'}`).waitFor();

  const minutesIn = (text) => {
    const [, hours, minutes = 0] = /(\d\d)(?::(\d\d))?$/.exec(text);
    return hours * 60 + Number(minutes);
  };
  const [start] = (await page.locator('.bars [title$="1 asked"]').getAttribute('title')).split(': ');
  const local = new Date(at).toLocaleTimeString('en-GB', { timeZone: timezoneId, timeStyle: 'short' });
  const late = (minutesIn(local) - minutesIn(start) + 1440) % 1440;
  expect([late < step * 60, late % 60]).toEqual([true, 50]);
});
