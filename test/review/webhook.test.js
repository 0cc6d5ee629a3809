import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { webhookOf } from '../../src/review/webhook/delivery.js';
import { startBackground } from '../../src/server/jobs/background.js';
import { Agents } from '../../src/util/agents.js';
import { DAY, MINUTE } from '../../src/util/time.js';
import { startSidecar } from '../support/sidecar.js';
import { sql } from './support.js';

const KEY = Buffer.from('a key of more than sixteen bytes');
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

async function startReceiver() {
  const receiver = { status: 204, taken: [], refused: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    receiver[receiver.status === 204 ? 'taken' : 'refused'].push({
      headers: request.headers,
      body,
      ...JSON.parse(body),
    });
    response.writeHead(receiver.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  receiver.webhook = webhookOf(`http://127.0.0.1:${server.address().port}/`, `whsec_${KEY.toString('base64')}`);
  return receiver;
}

async function announceTo({ webhook }, sidecar) {
  const stop = startBackground(sidecar.app, sidecar.settings.log, { webhook });
  onTestFinished(stop);
  const cursors = (db) => db.selectFrom('cursors').select('seq').where('reader', '=', 'webhook');
  await eventually(async () => expect(await sql(sidecar, cursors)).not.toEqual([]));
  return stop;
}

test('two sidecars announce each new refusal once, signed and without its arguments', async () => {
  const [sidecar, receiver] = [await startSidecar(), await startReceiver()];
  const replica = await startSidecar({ replicaOf: sidecar });
  await sidecar.check('before_the_webhook', {});
  await sidecar.grant({ tools: ['allowed'] });
  const stops = [await announceTo(receiver, sidecar), await announceTo(receiver, replica)];
  await sidecar.check('allowed', {});
  const asked = await sidecar.check('share', { body: 'private words' });
  const denied = await replica.check('share', {}, { role: 'observer' });
  const undelivered = (db) => db.selectFrom('deliveries').select('id').where('attempts', '=', 0);
  await eventually(() => expect(receiver.taken.length).toBeGreaterThan(1));
  await eventually(async () => expect(await sql(sidecar, undelivered)).toEqual([]));
  await Promise.all(stops.map((stop) => stop()));

  expect(receiver.taken.map(({ type, data }) => [type, data.id]).sort()).toEqual([
    ['approval.pending', asked.id],
    ['call.refused', denied.id],
  ]);
  for (const { headers, body } of receiver.taken) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect(headers['webhook-signature']).toBe(`v1,${createHmac('sha256', KEY).update(signed).digest('base64')}`);
    expect(body).not.toContain('private words');
  }
});

test('a message that fails is sent again under the same id, after a restart too', async () => {
  const [sidecar, receiver] = [await startSidecar(), await startReceiver()];
  receiver.status = 500;
  const stop = await announceTo(receiver, sidecar);
  const { id } = await sidecar.check('share', {});
  await eventually(() => expect(receiver.refused).not.toEqual([]));
  await stop();
  await sidecar.restart();
  receiver.status = 204;
  sidecar.time.offset += MINUTE;
  await announceTo(receiver, sidecar);
  await eventually(() => expect(receiver.taken).toMatchObject([{ headers: { 'webhook-id': id } }]));
});

test('a grant is announced when it is about to expire, and not before', async () => {
  const [sidecar, receiver] = [await startSidecar(), await startReceiver()];
  const lasting = (days) => sidecar.grant({ tools: ['share'], exp: Math.floor((Date.now() + days * DAY) / 1000) });
  const [soon] = [await lasting(88), await lasting(90)];
  await announceTo(receiver, sidecar);
  sidecar.time.offset += 86 * DAY;
  await eventually(() => expect(receiver.taken).toMatchObject([{ type: 'grant.expiring', data: { id: soon.id } }]));
});

test('a webhook needs a web address and a secret', () => {
  expect(webhookOf(undefined)).toBeUndefined();
  expect(() => webhookOf('example.com', String(KEY))).toThrow('http or https');
  expect(() => webhookOf('https://example.com')).toThrow('ZONEGATE_WEBHOOK_SECRET');
});

test('an idle sidecar files its log with no query to prompt it', async () => {
  const sidecar = await startSidecar();
  await sidecar.check('share', {});
  onTestFinished(startBackground(sidecar.app, sidecar.settings.log));
  await eventually(async () =>
    expect(await sidecar.app.auditIndex.backlog(Agents.only('default'))).toMatchObject([{ from: 1 }]),
  );
});
