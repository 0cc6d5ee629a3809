import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { bundleJson, EMPTY_BUNDLE } from '../../src/policy/user-bundle.js';
import { bundleUrl, followBundleUrl, pollDelay } from '../../src/server/jobs/policy-follower.js';
import { sha256 } from '../../src/util/digest.js';
import { MINUTE, SECOND } from '../../src/util/time.js';
import { startSidecar } from '../support/sidecar.js';
import { FROZEN, signed, statusOf } from './support.js';

const SOON = { timeout: 20 * SECOND };

/** Serves `answer`: a bundle's JSON, a text, a status, or a function that answers by itself. */
async function startOrigin() {
  const origin = { answer: 404, requests: [] };
  const server = createServer(({ headers }, response) => {
    const { answer } = origin;
    const body = typeof answer === 'object' ? JSON.stringify(answer) : String(answer);
    const etag = `"${sha256(body)}"`;
    const status = typeof answer === 'number' ? answer : headers['if-none-match'] === etag ? 304 : 200;
    origin.requests.push({ ...headers, status });
    if (typeof answer === 'function') answer(response);
    else response.writeHead(status, { etag }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(origin, { url: `http://127.0.0.1:${server.address().port}/policy.json` });
}

function follow(sidecar, url, more) {
  const stop = followBundleUrl(sidecar.app, { url, interval: 10, log: sidecar.settings.log, ...more });
  onTestFinished(stop);
  return stop;
}

test('a follower activates each newer bundle, polls by ETag and reports its revision', async () => {
  const [origin, sidecar] = await Promise.all([startOrigin(), startSidecar()]);
  origin.answer = await signed(sidecar.signer, FROZEN, 5);
  follow(sidecar, `${origin.url}?sig=hush`, { token: 'reader' });
  await expect.poll(() => origin.requests.at(-1)?.status, SOON).toBe(304);
  const status = await statusOf(sidecar);
  expect(status).toMatchObject({ version: 5, digest: FROZEN.digest, following: { url: origin.url } });
  expect(origin.requests.at(-1)).toMatchObject({
    'zonegate-revision': status.revision,
    authorization: 'Bearer reader',
  });

  origin.answer = await signed(sidecar.signer, EMPTY_BUNDLE, 6);
  await expect.poll(() => statusOf(sidecar), SOON).toMatchObject({ version: 6 });
  expect(sidecar.logged.join()).not.toContain('hush');
});

test('a bundle that is signed for a URL serves those who follow it, and nobody else', async () => {
  const [origin, first, second] = await Promise.all([startOrigin(), startSidecar(), startSidecar()]);
  origin.answer = await signed(first.signer, FROZEN, 1, { aud: [origin.url] });
  await first.admin.post('/v1/policy').send(origin.answer).expect(400);
  for (const sidecar of [first, second]) follow(sidecar, origin.url);
  await expect.poll(() => statusOf(first), SOON).toMatchObject({ version: 1 });
  await expect.poll(async () => (await statusOf(second)).following.error, SOON).toContain('not an enrolled key');

  const endorsement = await second.signer.sign('zonegate-key+jwt', { enroll: first.signer.keyId, exp: 4e9 });
  await second.app.keyring.enroll(first.signer.publicKey, 'fleet', endorsement);
  await expect.poll(() => statusOf(second), SOON).toMatchObject({ version: 1, digest: FROZEN.digest });
});

test.each([
  ['an error', () => 503, 'status 503'],
  ['a page', () => '<html>', 'it is not JSON'],
  ['an unsigned bundle', () => bundleJson(EMPTY_BUNDLE), 'it is not signed'],
  ['an older bundle', ({ signer }) => signed(signer, EMPTY_BUNDLE, 1), 'version 2 is active'],
  ['too much', () => (response) => response.end(Buffer.alloc(17 * 1024 * 1024)), 'larger than'],
  ['nothing', () => (response) => response.destroy(), 'closed'],
])('when the URL serves %s, the policy stays and the follower recovers', async (_, answer, why) => {
  const [origin, sidecar] = await Promise.all([startOrigin(), startSidecar()]);
  origin.answer = await signed(sidecar.signer, FROZEN, 2);
  follow(sidecar, origin.url);
  await expect.poll(() => statusOf(sidecar), SOON).toMatchObject({ version: 2 });
  origin.answer = await answer(sidecar);
  const failing = { version: 2, following: { error: expect.stringContaining(why) } };
  await expect.poll(() => statusOf(sidecar), SOON).toMatchObject(failing);
  origin.answer = await signed(sidecar.signer, FROZEN, 3);
  await expect.poll(() => statusOf(sidecar), SOON).toMatchObject({ version: 3 });
});

test('stopping does not wait for a silent server', async () => {
  const [origin, sidecar] = await Promise.all([startOrigin(), startSidecar()]);
  origin.answer = () => {};
  const stop = follow(sidecar, origin.url);
  await expect.poll(() => origin.requests.length, SOON).toBe(1);
  await stop();
  expect((await statusOf(sidecar)).following).toBeUndefined();
});

test('each failure doubles the wait, up to ten minutes', () => {
  for (const [failures, longest] of [
    [0, 30 * SECOND],
    [2, 2 * MINUTE],
    [5000, 10 * MINUTE],
  ]) {
    expect(pollDelay(30 * SECOND, failures)).toBeLessThanOrEqual(longest);
    expect(pollDelay(30 * SECOND, failures)).toBeGreaterThanOrEqual(0.8 * longest);
  }
});

test.each(['policy.json', 'file:///policy.json', 'https://me:secret@d.example/'])('%s cannot be followed', (url) => {
  expect(() => bundleUrl(url)).toThrow('A bundle URL is http or https');
});
