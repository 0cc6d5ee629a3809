import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordHostAnswer } from '../../src/gate/host-answer.js';
import { auditFilterSchema } from '../../src/review/filter.js';
import { Agents } from '../../src/util/agents.js';
import { HOUR, MINUTE, toIso } from '../../src/util/time.js';
import { startSidecar } from '../support/sidecar.js';
import { answerAtHost, POISON, read, sql } from './support.js';

const AGENTS = ['default', 'other'];
const SESSIONS = ['a', 'b', 'c'];
const TOOLS = ['send_email', 'share', 'invite'];
const ADDRESSES = ['ann@acme.example', 'bob@acme.example', 'kim@new.example', POISON];
/** More than a search reads one by one. */
const CROWD = Array.from({ length: 30 }, (_, n) => `p${n}@${n % 2 ? 'eu.' : ''}crowd.example`);

/** Gives the ids of the asks that got a yes at the host's prompt. */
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
    args: fc.record({
      to: fc.subarray(ADDRESSES, { maxLength: 2 }),
      cc: fc.oneof(fc.constant([]), fc.subarray(CROWD, { maxLength: 2 })),
    }),
  });
  const { gate, audit, auditIndex } = sidecar.app;
  const prompted = new Set();
  for (const [n, request] of fc.sample(call, { seed: 6, numRuns: count }).entries()) {
    sidecar.time.offset += 2 * MINUTE;
    const { id, decision } = await gate.check(request);
    if (decision !== 'ask' || n % 3 === 0) continue;
    // An answer may be indexed with its call, or later.
    if (n % 2 === 0) await auditIndex.catchUp(Agents.all);
    await recordHostAnswer(sidecar.app, await audit.decision(id, Agents.all), n % 3 === 1 ? 'ran' : 'no');
    if (n % 3 === 1) prompted.add(id);
  }
  return prompted;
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

const DOMAINS = {
  'acme.example': /@acme\./,
  'Crowd.example': /crowd\./,
  '*@crowd.example': /@crowd\./,
  '@eu.crowd.example': /@eu\./,
};

function matcherOf({ since = 0, until = Infinity, decision, reason, value, tool, ...exact }) {
  return (record) =>
    Date.parse(record.at) >= since &&
    Date.parse(record.at) < until &&
    Object.entries(exact).every(([field, wanted]) => [undefined, record[field]].includes(wanted)) &&
    (!decision || decision.includes(record.decision)) &&
    (!reason || record.reasons.some(({ code }) => reason.includes(code))) &&
    (!tool || record.tool === tool.toLowerCase()) &&
    (!value || record.targets.some((target) => DOMAINS[value]?.test(target.value) ?? target.value === value));
}

test('pages, summaries and exports agree with a plain scan of the log, for any mix of filters', async () => {
  const sidecar = await startSidecar();
  const start = Date.now();
  const prompted = await fillLog(sidecar, 150);
  const log = (await linesOf(sidecar.admin, {})).filter(({ type }) => type === 'decision');
  expect(prompted.size).toBeGreaterThan(10);
  for (const { id, decision, ran } of log) expect(ran).toBe(decision === 'allow' || prompted.has(id));
  const moment = fc.integer({ min: -HOUR, max: 6 * HOUR }).map((offset) => toIso(start + offset));
  const sometimes = (values) => fc.oneof(fc.constant(undefined), fc.constant(undefined), values);
  const filters = fc.record({
    agent: sometimes(fc.constantFrom(...AGENTS)),
    session: sometimes(fc.constantFrom(...SESSIONS)),
    tool: sometimes(fc.constantFrom(...TOOLS, 'Send_Email')),
    ran: sometimes(fc.constantFrom('true', 'false')),
    value: sometimes(fc.constantFrom(...ADDRESSES, ...Object.keys(DOMAINS), 'Ann <ANN@Acme.example>')),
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
      expect(body.ran).toBe(matches.filter(({ ran }) => ran).length);
      expect(body.stopped.ask).toBe(matches.filter(({ ran, decision }) => !ran && decision === 'ask').length);
      for (const { code, count } of body.reasons) {
        expect(count).toBe(matches.filter(({ reasons }) => reasons.some((reason) => reason.code === code)).length);
      }
    }),
    { seed: 6, numRuns: 80 },
  );
  expect(found).toBeGreaterThan(500);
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

test('a domain with too many addresses to list is paged, counted and traced, also beside a rare filter', async () => {
  const sidecar = await startSidecar();
  const send = (n) => {
    const to = Array.from({ length: 10 }, (_, k) => `p${n}-${k}@${n % 5 ? '' : 'not'}crowd.example`);
    return sidecar.app.gate.check({ agent: 'default', session: n === 1 ? 'rare' : 'a', tool: 'share', args: { to } });
  };
  const ids = idsOf(await Promise.all(Array.from({ length: 80 }, (_, n) => send(n))));
  await answerAtHost(sidecar, { id: ids[1] }, true);
  const value = 'crowd.example';
  expect(await allPages(sidecar.admin, { value })).toEqual(
    ids
      .filter((_, n) => n % 5)
      .sort()
      .reverse(),
  );
  for (const rare of [{ session: 'rare' }, { ran: true }])
    expect(idsOf((await read(sidecar, 'decisions', { value, limit: 1, ...rare })).decisions)).toEqual([ids[1]]);
  expect(await read(sidecar, 'audit/summary', { value })).toMatchObject({ ask: 64, ran: 1 });
  const { reach, steps } = await read(sidecar, 'audit/trace', { subject: value, limit: 100 });
  expect([reach.ran, reach.stopped, steps.at(-1).entry.type]).toEqual([1, 63, 'host_answer']);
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
