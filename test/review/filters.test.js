import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auditFilterSchema } from '../../src/review/filter.js';
import { HOUR, MINUTE, toIso } from '../../src/util/time.js';
import { startSidecar } from '../support/sidecar.js';
import { POISON, sql } from './support.js';

const AGENTS = ['default', 'other'];
const SESSIONS = ['a', 'b', 'c'];
const TOOLS = ['send_email', 'share', 'invite'];
const ADDRESSES = ['ann@acme.example', 'bob@acme.example', 'kim@new.example', POISON];

async function fillLog(sidecar, count) {
  for (const agent of AGENTS) {
    await sidecar.app.events.report({ agent, session: 'a' }, { type: 'content', source: 'mail:1', text: POISON });
    const allow = [{ kind: 'email', match: '*@acme.example', from: ['any'] }];
    await sidecar.grant({ sub: agent, tools: TOOLS.slice(0, 2), allow, exp: 4e9 });
  }
  const call = fc.record({
    agent: fc.constantFrom(...AGENTS),
    session: fc.constantFrom(...SESSIONS),
    tool: fc.constantFrom(...TOOLS),
    args: fc.record({ to: fc.subarray(ADDRESSES, { maxLength: 2 }) }),
  });
  for (const request of fc.sample(call, { seed: 6, numRuns: count })) {
    sidecar.time.offset += 2 * MINUTE;
    await sidecar.app.gate.check(request);
  }
}

const linesOf = async (client, filter) => {
  const { body } = await client.get('/v1/audit/export').query(filter).responseType('blob').expect(200);
  return String(body).split('\n').filter(Boolean).map(JSON.parse);
};
const idsOf = (records) => records.map(({ id }) => id);

async function allPages(client, filter) {
  const ids = [];
  for (let before; ; ) {
    const { body } = await client
      .get('/v1/decisions')
      .query({ ...filter, before, limit: 17 })
      .expect(200);
    ids.push(...idsOf(body.decisions));
    before = body.next;
    if (!before) return ids;
  }
}

function matcherOf({ since = 0, until = Infinity, decision, reason, value, ...exact }) {
  return (record) =>
    Date.parse(record.at) >= since &&
    Date.parse(record.at) < until &&
    Object.entries(exact).every(([field, wanted]) => [undefined, record[field]].includes(wanted)) &&
    (!decision || decision.includes(record.decision)) &&
    (!reason || record.reasons.some(({ code }) => reason.includes(code))) &&
    (!value || record.targets.some((target) => target.value === value));
}

test('pages, summaries and exports agree with a plain scan of the log, for any mix of filters', async () => {
  const sidecar = await startSidecar();
  const start = Date.now();
  await fillLog(sidecar, 150);
  const log = (await linesOf(sidecar.admin, {})).filter(({ type }) => type === 'decision');
  const moment = fc.integer({ min: -HOUR, max: 6 * HOUR }).map((offset) => toIso(start + offset));
  const sometimes = (values) => fc.oneof(fc.constant(undefined), fc.constant(undefined), values);
  const filters = fc.record({
    agent: sometimes(fc.constantFrom(...AGENTS)),
    session: sometimes(fc.constantFrom(...SESSIONS)),
    tool: sometimes(fc.constantFrom(...TOOLS)),
    value: sometimes(fc.constantFrom(...ADDRESSES, 'Ann <ANN@Acme.example>')),
    decision: sometimes(fc.constantFrom('allow', 'deny', 'deny,ask')),
    reason: sometimes(fc.constantFrom('not_granted', 'untrusted_origin,not_granted')),
    since: sometimes(moment),
    until: sometimes(moment),
  });
  let found = 0;
  await fc.assert(
    fc.asyncProperty(filters, async (filter) => {
      const matches = log.filter(matcherOf(auditFilterSchema.parse(filter)));
      found += matches.length;
      expect(await allPages(sidecar.admin, filter)).toEqual(idsOf(matches).sort().reverse());
      expect(idsOf(await linesOf(sidecar.admin, { ...filter, type: 'decision' }))).toEqual(idsOf(matches).sort());
      const { body } = await sidecar.admin.get('/v1/audit/summary').query(filter).expect(200);
      for (const outcome of ['allow', 'ask', 'deny']) {
        expect(body[outcome]).toBe(matches.filter(({ decision }) => decision === outcome).length);
      }
      for (const { code, count } of body.reasons) {
        expect(count).toBe(matches.filter(({ reasons }) => reasons.some((reason) => reason.code === code)).length);
      }
    }),
    { seed: 6, numRuns: 80 },
  );
  expect(found).toBeGreaterThan(1000);
});

test('sidecars that file one long log at the same time count each decision once', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  const call = (n) => ({
    agent: 'default',
    session: 'a',
    tool: 'share',
    args: { to: [1, 2, 3].map((k) => `${k}@a${n}.example`) },
  });
  for (let round = 0; round < 15; round++) {
    await Promise.all(Array.from({ length: 100 }, (_, n) => sidecar.app.gate.check(call(round * 100 + n))));
  }
  const summaries = await Promise.all([sidecar, replica, replica].map(({ admin }) => admin.get('/v1/audit/summary')));
  expect(summaries.map(({ body }) => body.ask)).toEqual([1500, 1500, 1500]);
  expect(new Set(idsOf(await linesOf(sidecar.admin, { tool: 'share' }))).size).toBe(1500);
});

test('a damaged record does not hide the others', async () => {
  const sidecar = await startSidecar();
  const check = async () => (await sidecar.check('share', {})).id;
  const damage = (id) => sql(sidecar, (db) => db.updateTable('audit').set({ record: '{' }).where('id', '=', id));
  const [first, second, third] = [await check(), await check(), await check()];
  await damage(first);
  expect(await allPages(sidecar.admin, {})).toEqual([third, second]);
  await damage(second);
  expect(await allPages(sidecar.admin, {})).toEqual([third]);
});

test("a token for one agent reads nothing of another's", async () => {
  const sidecar = await startSidecar();
  await fillLog(sidecar, 20);
  const auditor = sidecar.as((await sidecar.app.tokens.create({ scope: 'auditor', agent: 'other' })).token);
  const agentsIn = async (path, list) => (await auditor.get(path).expect(200)).body[list].map(({ agent }) => agent);
  const seen = [
    await agentsIn('/v1/audit', 'records'),
    await agentsIn('/v1/approvals', 'approvals'),
    await agentsIn(`/v1/audit/trace?subject=${POISON}`, 'steps'),
    await agentsIn('/v1/audit/trace?subject=mail:1', 'steps'),
    (await linesOf(auditor, {})).map(({ agent }) => agent),
  ];
  for (const agents of seen) expect(new Set(agents)).toEqual(new Set(['other']));
  const [foreign] = await allPages(sidecar.admin, { agent: 'default' });
  await auditor.get(`/v1/decisions/${foreign}/explanation`).expect(404);
  await auditor.get('/v1/audit?agent=default').expect(403);
  await auditor.get('/metrics').expect(403);
});

test.each(['since=yesterday', 'decision=maybe', 'before=7', 'value=%20', 'colour=red'])(
  'the filter %s is refused by name',
  async (query) => {
    const sidecar = await startSidecar();
    expect((await sidecar.admin.get(`/v1/decisions?${query}`).expect(400)).body.detail).toContain(query.split('=')[0]);
  },
);
