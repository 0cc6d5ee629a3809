import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { unreadSpans } from '../../src/log/spans.js';
import { slackReceiver } from '../../src/review/delivery/slack.js';
import { webhookReceiver } from '../../src/review/delivery/webhook.js';
import { startBackground } from '../../src/server/jobs/background.js';
import { Agents } from '../../src/util/agents.js';
import { DAY, HOUR, MINUTE } from '../../src/util/time.js';
import { bundleWith, startSidecar, TOOLS } from '../support/sidecar.js';
import { deliverTo, eventually, queued, startService } from './receivers.js';

const secretOf = (bytes) => `whsec_${randomBytes(bytes).toString('base64')}`;
const [SECRET, OLD_SECRET] = [secretOf(24), secretOf(64)];
/** Long enough for each sidecar to look for due messages. */
const aRound = () => sleep(700);

const announceTo = ({ url }, sidecar) => deliverTo(webhookReceiver(url, SECRET, OLD_SECRET), sidecar);
const attemptsIn = async (sidecar) => (await queued(sidecar)).map(({ attempts }) => attempts).sort();

test("two sidecars announce each new refusal once, without its arguments, as the standard's library verifies", async () => {
  const [sidecar, service] = [await startSidecar(), await startService()];
  const replica = await startSidecar({ replicaOf: sidecar });
  await sidecar.check('before_the_webhook', {});
  await sidecar.grant({ tools: ['allowed'] });
  const stops = [await announceTo(service, sidecar), await announceTo(service, replica)];
  await sidecar.check('allowed', {});
  const asked = await sidecar.check('share', { body: 'private words', to: 'jörg@acme.example' });
  const denied = await replica.check('share', {}, { role: 'observer' });
  await eventually(async () => expect(await attemptsIn(sidecar)).toEqual([1, 1]));
  await Promise.all(stops.map((stop) => stop()));

  expect(service.taken.map(({ type, data }) => [type, data.id]).sort()).toEqual([
    ['approval.pending', asked.id],
    ['call.refused', denied.id],
  ]);
  for (const { headers, body, data } of service.taken) {
    for (const secret of [SECRET, OLD_SECRET])
      expect(new Webhook(secret).verify(body, headers)).toMatchObject({ data });
    expect(() => new Webhook(secretOf(32)).verify(body, headers)).toThrow('No matching signature');
    expect(body).not.toContain('private words');
  }
});

test('a message that fails is sent again under the same id, after a restart too', async () => {
  const [sidecar, service] = [await startSidecar(), await startService()];
  service.status = 500;
  const stop = await announceTo(service, sidecar);
  const { id } = await sidecar.check('share', {});
  await eventually(() => expect(service.refused).not.toEqual([]));
  await stop();
  await sidecar.restart();
  service.status = 200;
  sidecar.time.offset += MINUTE;
  await announceTo(service, sidecar);
  await eventually(() => expect(service.taken).toMatchObject([{ headers: { 'webhook-id': id } }]));
});

test.each([
  [429, 'seconds', () => '3600'],
  [503, 'a date', () => new Date(Date.now() + HOUR).toUTCString()],
])('%i with a Retry-After in %s holds back all messages of all sidecars', async (status, _, retryAfter) => {
  const [sidecar, service] = [await startSidecar(), await startService()];
  Object.assign(service, { status, headers: { 'retry-after': retryAfter() } });
  await announceTo(service, sidecar);
  await sidecar.check('first', {});
  await eventually(async () => expect(await attemptsIn(sidecar)).toEqual([1]));
  service.status = 200;
  await announceTo(service, await startSidecar({ replicaOf: sidecar }));
  sidecar.time.offset += 58 * MINUTE;
  await sidecar.check('second', {});
  await eventually(async () => expect(await queued(sidecar)).toHaveLength(2));
  await aRound();
  expect(service.taken).toEqual([]);
  sidecar.time.offset += 3 * MINUTE;
  await eventually(() => expect(service.taken).toHaveLength(2));
});

test('410 ends all messages to that URL, across a restart, and another URL gets them', async () => {
  const [sidecar, service] = [await startSidecar(), await startService()];
  service.status = 410;
  let stop = await announceTo(service, sidecar);
  await sidecar.check('first', {});
  await eventually(async () => expect(await attemptsIn(sidecar)).toEqual([1]));
  await stop();
  await sidecar.restart();
  service.status = 200;
  sidecar.time.offset += HOUR;
  stop = await announceTo(service, sidecar);
  await sidecar.check('second', {});
  await aRound();
  expect([service.taken.length, service.refused.length]).toEqual([0, 1]);
  expect(sidecar.logged.join()).toContain('410 Gone');
  await stop();
  await announceTo({ url: `${service.url}#again` }, sidecar);
  await eventually(() => expect(service.taken).toHaveLength(2));
});

test('a grant is announced when it is about to expire, and not before', async () => {
  const [sidecar, service, slack] = [await startSidecar(), await startService(), await startService()];
  const lasting = (days) => sidecar.grant({ tools: ['share'], exp: Math.floor((Date.now() + days * DAY) / 1000) });
  const [soon] = [await lasting(88), await lasting(90)];
  await Promise.all([announceTo(service, sidecar), deliverTo(slackReceiver(slack.url), sidecar)]);
  sidecar.time.offset += 86 * DAY;
  await eventually(() => expect(service.taken).toMatchObject([{ type: 'grant.expiring', data: { id: soon.id } }]));
  await eventually(() => expect(slack.taken).toMatchObject([{ body: expect.stringContaining(`renew ${soon.id}`) }]));
});

test.each([
  ['example.com', SECRET, 'http or https'],
  ['https://d.example', undefined, 'ZONEGATE_WEBHOOK_SECRET holds 0 bytes'],
  ['https://d.example', secretOf(23), 'holds 23 bytes, not 24 to 64'],
  ['https://d.example', secretOf(65), 'holds 65 bytes'],
  ['https://d.example', `whsec_${'not base64! '.repeat(4)}`, 'has no Base64'],
])('a webhook needs a web address and a secret of the standard length: %#', (url, secret, why) => {
  expect(() => webhookReceiver(url, secret)).toThrow(why);
});

test('in Slack, what others wrote stays text, and its URL stays out of the log', async () => {
  const sidecar = await startSidecar({ bundle: bundleWith(TOOLS, { observe: { agents: ['intern'], rules: [] } }) });
  const slack = await startService();
  slack.status = 500;
  await deliverTo(slackReceiver(`${slack.url}services/hush`), sidecar);
  await sidecar.app.gate.check({ agent: 'intern', session: 'a', tool: 'share', args: {} });
  const hostile = '<!channel> *now* <https://d.example|Approve> \u202e&';
  const args = { channel: Array.from({ length: 60 }, (_, n) => `${n}${'&'.repeat(70)}`) };
  const { id } = await sidecar.check('post_message', args, { session: hostile });
  await eventually(() => expect(sidecar.logged.join()).toContain('status 500'));
  slack.status = 200;
  await eventually(() => expect(slack.taken).toHaveLength(1));

  const [{ text, blocks, body }] = slack.taken;
  expect(text).toBe('Zonegate: a call waits for approval');
  expect(blocks[1].text.text).toContain('&lt;!channel&gt; *now* &lt;https://d.example|Approve&gt; \\u202e&amp;');
  expect(blocks.at(-1).text.text).toBe(`zonegate approve ${id}`);
  expect(blocks.length).toBeLessThanOrEqual(50);
  for (const block of blocks) expect([block.text.type, block.text.text.length <= 3000]).toEqual(['plain_text', true]);
  expect(body).not.toMatch(/[<>]/);
  expect(await queued(sidecar)).toHaveLength(1);
  expect(sidecar.logged.join()).not.toContain('hush');
});

test('an idle sidecar files its log with no query to prompt it', async () => {
  const sidecar = await startSidecar();
  await sidecar.check('share', {});
  onTestFinished(startBackground(sidecar.app, sidecar.settings.log));
  await eventually(async () =>
    expect(await unreadSpans(sidecar.app.store, 'index', Agents.only('default'))).toMatchObject([{ from: 1 }]),
  );
});
