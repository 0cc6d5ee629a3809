import fc from 'fast-check';
import { expect, test } from 'vitest';
import { otlpReceiver } from '../../src/review/delivery/otlp.js';
import { DeliveryQueue } from '../../src/review/delivery/queue.js';
import { webhookReceiver } from '../../src/review/delivery/webhook.js';
import { prune } from '../../src/server/jobs/retention.js';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { validTraceparent } from '../../src/util/traceparent.js';
import { startSidecar } from '../support/sidecar.js';
import { deliverTo, eventually, queued, startService } from './receivers.js';
import { sql } from './support.js';

const [TRACE, SPAN] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const TRACEPARENT = `00-${TRACE}-${SPAN}-01`;

const recordsAt = ({ taken }) => taken.flatMap(({ resourceLogs }) => resourceLogs[0].scopeLogs[0].logRecords);
const shippedIds = (collector) => recordsAt(collector).map(({ body }) => JSON.parse(body.stringValue).id);
const storedIds = async (sidecar) =>
  (await sql(sidecar, (db) => db.selectFrom('audit').select('id'))).map(({ id }) => id);
const checkMany = ({ app }, count) =>
  Promise.all(
    Array.from({ length: count }, (_, n) =>
      app.gate.check({ agent: `a${n % 3}`, session: 's', tool: 'share', args: {} }),
    ),
  );

test("a decision is shipped under the caller's trace, as its line of the log without arguments", async () => {
  const [sidecar, collector] = [await startSidecar(), await startService()];
  const call = { session: 'main', tool: 'share', args: { body: 'private words' } };
  const { body: answer } = await sidecar.host.post('/v1/check').set('traceparent', TRACEPARENT).send(call);
  await sidecar.host.post('/v1/check').set('traceparent', 'nonsense').send(call).expect(200);
  await deliverTo(otlpReceiver(`${collector.url}otel/`, 'Authorization=Basic%20YQ==, x-team = a'), sidecar);
  await eventually(() => expect(shippedIds(collector)).toContain(answer.id));

  const headers = { authorization: 'Basic YQ==', 'x-team': 'a', 'content-type': 'application/json' };
  expect(collector.taken).toMatchObject([{ url: '/otel/v1/logs', headers }]);
  expect(collector.taken[0].body).not.toContain('private words');
  const [traced, untraced] = recordsAt(collector).filter(({ eventName }) => eventName === 'zonegate.decision');
  const { args, ...stored } = await sidecar.app.audit.decision(answer.id, Agents.all);
  expect(JSON.parse(traced.body.stringValue)).toEqual(stored);
  const timeUnixNano = `${Date.parse(stored.at)}000000`;
  expect(traced).toMatchObject({ traceId: TRACE, spanId: SPAN, flags: 1, severityNumber: 13, timeUnixNano });
  expect(traced.attributes).toContainEqual({ key: 'zonegate.decision', value: { stringValue: 'ask' } });
  expect(untraced).not.toHaveProperty('traceId');
});

test('two sidecars ship every record once, beside a webhook, through an outage and a restart', async () => {
  const [sidecar, collector, hook] = [await startSidecar(), await startService(), await startService()];
  const replica = await startSidecar({ replicaOf: sidecar });
  const shipFrom = (each) => deliverTo(otlpReceiver(collector.url), each);
  const stops = await Promise.all([sidecar, replica].map(shipFrom));
  stops.push(await deliverTo(webhookReceiver(hook.url, 'k'.repeat(32)), replica));
  await Promise.all([checkMany(sidecar, 10), checkMany(replica, 10)]);
  await eventually(() => expect(hook.taken).toHaveLength(20));
  await eventually(async () => expect(shippedIds(collector)).toHaveLength((await storedIds(sidecar)).length));

  collector.status = 503;
  await checkMany(replica, 10);
  await eventually(() => expect(collector.refused).not.toEqual([]));
  await Promise.all(stops.map((stop) => stop()));
  await checkMany(sidecar, 400);
  await sidecar.restart();
  collector.status = 200;
  sidecar.time.offset += DAY;
  await Promise.all([sidecar, replica].map(shipFrom));
  const all = (await storedIds(sidecar)).sort();
  await eventually(() => expect(shippedIds(collector).sort()).toEqual(all));
});

test.each([401, 410])('what a collector refuses with %i outlasts every retry and retention', async (status) => {
  const [sidecar, collector] = [await startSidecar(), await startService()];
  collector.status = status;
  await deliverTo(otlpReceiver(collector.url), sidecar);
  await eventually(async () => expect(await queued(sidecar)).toMatchObject([{ attempts: 1 }]));
  await sql(sidecar, (db) => db.updateTable('deliveries').set({ attempts: 100 }));
  sidecar.time.offset += 40 * DAY;
  await eventually(async () => expect(await queued(sidecar)).toMatchObject([{ attempts: 101 }]));
  await prune(sidecar.app.store, sidecar.app.clock(), 30 * DAY);
  collector.status = 200;
  sidecar.time.offset += DAY;
  await eventually(async () => expect(await queued(sidecar)).toEqual([]));
  expect(shippedIds(collector).sort()).toEqual((await storedIds(sidecar)).sort());
});

test('while the collector is away, the queue stays short', async () => {
  const sidecar = await startSidecar();
  const queue = new DeliveryQueue(sidecar.app.store, otlpReceiver('http://d.example'));
  for (let round = 0; round < 40; round++) {
    await checkMany(sidecar, 1);
    await queue.readLog(0);
  }
  expect(await queued(sidecar)).toHaveLength(32);
});

test('a damaged record is shipped as it is, and a partial success is logged and not sent again', async () => {
  const [sidecar, collector] = [await startSidecar(), await startService()];
  await sql(sidecar, (db) => db.updateTable('audit').set({ record: 'damaged}' }).where('seq', '=', 1));
  collector.answer = JSON.stringify({ partialSuccess: { rejectedLogRecords: '1', errorMessage: 'too old' } });
  await deliverTo(otlpReceiver(collector.url), sidecar);
  await eventually(async () => expect(await queued(sidecar)).toEqual([]));
  expect(recordsAt(collector)[0].body.stringValue).toMatch(/^damaged/);
  expect(sidecar.logged.join()).toContain('"rejected":1,"why":"too old"');
});

test.each(['hush', 'a=1,b c=hush', 'a=hush%', 'a=hush%0Ab'])(
  'the headers %j are refused, and not quoted',
  (headers) => {
    expect(() => otlpReceiver('http://d.example', headers)).toThrow(/^Entry \d of \$ZONEGATE_OTLP_HEADERS(?!.*hush)/);
  },
);

test('a traceparent is read as the W3C says', () => {
  expect(validTraceparent(`cc-${TRACE}-${SPAN}-01-more`)).toBe(TRACEPARENT);
  const zeros = [TRACEPARENT.replace(TRACE, '0'.repeat(32)), TRACEPARENT.replace(SPAN, '0'.repeat(16))];
  for (const header of [...zeros, `${TRACEPARENT}-more`, `ff${TRACEPARENT.slice(2)}`, TRACEPARENT.toUpperCase()])
    expect(validTraceparent(header), header).toBeUndefined();
  const spliced = fc.property(fc.nat(55), fc.nat(2), fc.string({ maxLength: 2 }), (at, cut, text) => {
    const read = validTraceparent(TRACEPARENT.slice(0, at) + text + TRACEPARENT.slice(at + cut));
    expect(read ?? TRACEPARENT).toMatch(/^00-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/);
  });
  fc.assert(spliced, { seed: 16 });
});
