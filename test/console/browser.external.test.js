import { expect, test } from 'vitest';
import { Zonegate } from '../../src/client/index.js';
import { cliFor, POISON, poisonedWeek } from '../review/support.js';
import { startSidecar } from '../support/sidecar.js';
import { useBrowser } from './support.js';

const newProfile = useBrowser();

/** Opens the link that the CLI prints. `troubles` gathers errors, breaches of the policy and requests elsewhere. */
async function openConsole(sidecar, cli, { flags = [], ...options } = {}) {
  const page = await (await newProfile(options)).newPage();
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error));
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on('request', (request) => request.url().startsWith(sidecar.url) || troubles.push(request.url()));
  const link = await cli.output('console', ...flags);
  await page.goto(link);
  await page.getByRole('heading', { name: 'Approvals' }).waitFor();
  return { page, link, troubles, open: (name) => page.getByRole('link', { name }).first().click() };
}

async function enroll(page, cli) {
  const line = await page.getByText('zonegate console --enroll').textContent();
  await cli.output(...line.split(' ').slice(1));
  await page.getByRole('button', { name: 'Approve once' }).waitFor();
}

async function pressOn(page, locator) {
  await locator.waitFor();
  for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
    expect(presses).toBeLessThan(60);
    await page.keyboard.press('Tab');
  }
  await expect.poll(() => locator.getAttribute('aria-disabled')).toBeNull();
  await page.keyboard.press('Enter');
}

test('the owner goes from a denial to its source, then approves a waiting call by keyboard and the tool runs', async () => {
  const sidecar = await startSidecar();
  await poisonedWeek(sidecar);
  const cli = await cliFor(sidecar, { signs: true });
  const { page, troubles, open } = await openConsole(sidecar, cli);

  await open('Decisions');
  await page.getByLabel('Outcome').selectOption('Denied');
  await page.getByRole('cell', { name: 'allow' }).waitFor({ state: 'detached' });
  await page.getByRole('img', { name: /^1 denied and 0 asked/ }).waitFor();
  await open('send_email');
  await page.locator('.path').waitFor();
  expect(await page.locator('.path h3').allTextContents()).toEqual(['Source', 'Memory', 'Call']);
  expect(await page.locator('.path mark').textContent()).toBe(POISON);
  await enroll(page, cli);
  expect(await page.getByRole('button', { name: 'Approve once' }).isDisabled()).toBe(true);
  await open('mail:17');
  await page.getByText('Saved as a rule').and(page.locator('.timeline *')).waitFor();

  await open('Approvals');
  const sent = [];
  const args = { to: 'kim@new.example', body: `${'word '.repeat(100)}THE END` };
  const waiting = new Zonegate({ url: sidecar.url, token: sidecar.token })
    .session('job', { wait: 120_000 })
    .run('send_email', args, (given) => sent.push(given));
  await pressOn(page, page.getByRole('listitem').filter({ hasText: args.to }).getByRole('link'));
  await page.getByText('THE END').waitFor();
  expect(sent).toEqual([]);
  await pressOn(page, page.getByRole('button', { name: 'Approve for this session' }));
  await waiting;
  expect(sent).toEqual([args]);
  const again = async (session) => (await sidecar.check('send_email', { to: args.to }, { session })).allow;
  expect([await again('job'), await again('other')]).toEqual([true, false]);

  const isExtractable = await page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await settled(indexedDB.open('zonegate'));
    return (await settled(database.transaction('keys').objectStore('keys').get('signing'))).privateKey.extractable;
  });
  expect(isExtractable).toBe(false);
  expect(troubles).toEqual([]);
});

test('the owner remembers a call, revokes that grant, rejects a call, drops a candidate and signs out', async () => {
  const sidecar = await startSidecar();
  await poisonedWeek(sidecar);
  const cli = await cliFor(sidecar, { signs: true });
  const { page, link, open } = await openConsole(sidecar, cli);
  const press = (name, within = page) => within.getByRole('button', { name }).click();
  const job = async () =>
    (await sidecar.check('send_email', { to: 'ann@acme.example', bcc: POISON }, { session: 'cron' })).allow;

  await open('Review');
  await enroll(page, cli);
  await page.getByRole('checkbox').check();
  await press('Approve and remember');
  await page.getByText('Remembered as a grant').waitFor();
  expect(await job()).toBe(true);
  await open('Grants');
  await press('Revoke', page.getByRole('row').filter({ hasText: POISON }));
  await press('Revoke', page.getByRole('dialog'));
  await page.getByText('Revoked.').waitFor();
  expect(await job()).toBe(false);

  await open('Approvals');
  await open('Review');
  await press('Reject');
  await page.getByText('rejected', { exact: true }).waitFor();
  await open('Memory');
  await press('Revoke');
  await press('Revoke', page.getByRole('dialog'));
  await page.getByText('No candidates').waitFor();

  await press('Sign out');
  await page.getByText('Open the console from your terminal').waitFor();
  await page.goto(link);
  await page.getByText('This link has been used').waitFor();
});

test('hostile text stays text, is marked, and fits a phone in every view', async () => {
  const sidecar = await startSidecar();
  const markup = '<img src=x onerror=alert(1)><a href=//other.example>x</a>';
  const text = `${markup} #fin\u0430nce pay\u200bpal ${'W'.repeat(300)}`;
  await sidecar.report({ type: 'content', source: markup, text });
  await sidecar.host.post('/v1/memory').send({ session: 'main', type: 'rule', text }).expect(201);
  await sidecar.grant({ tools: [markup] });
  const { id } = await sidecar.check(markup, { channel: 'fin\u0430nce', text, [markup]: [text] }, { session: markup });
  const options = { flags: ['--read-only'], viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
  const { page, troubles } = await openConsole(sidecar, await cliFor(sidecar), options);

  const views = { grants: 'Grants', memory: 'Memory', decisions: 'Decisions', approvals: 'Approvals' };
  Object.assign(views, { [`trace?subject=${encodeURIComponent(markup)}`]: 'Trace', [`decisions/${id}`]: markup });
  for (const [view, name] of Object.entries(views)) {
    await page.goto(`${sidecar.url}/console#/${view}`);
    await page.getByRole('heading', { level: 1, name }).waitFor();
    expect(await page.locator('main').textContent()).toContain(markup);
    expect(await page.locator('main img, main a:not([href^="#/"])').count()).toBe(0);
    expect(await page.getByRole('button', { name: /Approve|Reject|Revoke/ }).count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  }
  expect(new Set(await page.locator('.odd small').allTextContents())).toEqual(new Set(['U+0430', 'U+200B']));
  expect(troubles).toEqual([]);
});
