import { calculateJwkThumbprint } from 'jose';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.js';

/** One browser for the file. Gives the function that opens a profile in it for the current test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  return async (options) => {
    const profile = await browser.newContext(options);
    onTestFinished(() => profile.close());
    return profile;
  };
}

export async function linkTo({ admin, url }) {
  return (await admin.post('/v1/console/links').send({ url }).expect(201)).body.link;
}

export async function openAsOwner(profile, sidecar) {
  const page = await profile.newPage();
  await page.goto(await linkTo(sidecar));
  await page.getByRole('heading', { name: 'Approvals' }).waitFor();
  return page;
}

export async function signIn(profile, address, person) {
  await profile.clearCookies();
  const page = await profile.newPage();
  await page.goto(address);
  await press(page, 'Sign in');
  await page.getByRole('link', { name: `Sign in as ${person}` }).click();
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
  return page;
}

/** Enrolls the browser's key as `zonegate console --enroll` does, and gives its id. */
export async function enrollBrowser(page, { app, signer }) {
  await visit(page, 'grants?pack=web');
  const [, x, y] = /p256:(.+)\.(.+)/.exec(await page.getByText('zonegate console --enroll').textContent());
  const key = { kty: 'EC', crv: 'P-256', x, y };
  const limits = { agents: ['*'], purposes: ['approvals', 'drafts'] };
  const claims = { enroll: await calculateJwkThumbprint(key), exp: 4e9, ...limits };
  return app.keyring.enroll(key, 'console', await signer.sign('zonegate-key+jwt', claims));
}

/** Goes to a view within the page, and waits until it is drawn. */
export async function visit(page, path) {
  await page.evaluate(async (hash) => {
    if (location.hash === hash) return;
    location.hash = hash;
    await new Promise((resolve) => addEventListener('hashchange', resolve));
  }, `#/${path}`);
  await page.locator('.loading').waitFor({ state: 'detached' });
}

export const press = (within, name) => within.getByRole('button', { name }).click();

export const sees = (within, text) => within.getByText(text).first().waitFor();

export const sessionOf = (page) => page.evaluate(() => JSON.parse(sessionStorage.getItem('zonegate')));
