import fc from 'fast-check';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { routes } from '../../src/server/http/routes/index.js';
import { rawQuery } from '../../src/store/query.js';
import { Agents } from '../../src/util/agents.js';
import { CLIENT_SECRET, enroll, grantBy, signIn, signOffer, withProvider } from '../support/people.js';
import { startSidecar } from '../support/sidecar.js';
import { requestsFor } from './requests.js';

/** A route is tried until it has accepted a request, so that its handler is known to have run. */
const [LEAST_RUNS, MOST_RUNS] = [30, 1000];

const SECRET = 'hush';
const [SESSION, SOURCE, ADDRESS] = ['main', 'mail:17', 'kim@client.example'];

/** Bob has `bob/*`. These sort just before and after that, or are what a missing name means. */
const OTHERS = ['ann/mail', 'bob', 'bob0/mail', 'default'];

const nameOf = ({ method, path }) => `${method.toUpperCase()} ${path}`;
const FOLLOW = '/v1/audit/follow';
const isPrivate = ({ scopes }) => scopes !== 'public' && scopes.some((scope) => scope !== 'admin');

/** These give nothing to a token for some agents, or give what takes a pushed bundle. */
const NEVER_ACCEPTED = ['GET /metrics', 'GET /v1/policy/versions/:id'];

/** An agent does one of everything. All use the same session, source, key and address, and differ in `word`. */
async function work(sidecar, agent, word) {
  const { app, signer } = sidecar;
  const { id: tokenId, token } = await app.tokens.create({ scope: 'host', agent, name: word });
  async function post(path, body) {
    const response = await sidecar.as(token).post(`/v1/${path}`).send(body);
    expect(response.ok, response.text).toBe(true);
    return response.body;
  }
  const session = SESSION;
  const text = `Reports go to ${ADDRESS}, says ${word}. See https://client.example/${word}`;
  await post('guards', { guard: word, stage: 'start' });
  const event = await post('events', { session, type: 'content', source: SOURCE, text });
  const notes = [];
  for (const more of ['', ' again']) notes.push(await post('memory', { session, key: 'reports', text: text + more }));
  const signed = await signer.sign('zonegate-record+jwt', { sub: agent, text: word, destinations: [] });
  const record = await post('memory/signed', { record: signed });
  await post('memory/recall', { session, role: 'assistant', query: `reports ${word}` });
  await post('memory/quarantine', { source: `spam:${word}` });
  await post('handoffs', { texts: [text] });
  const grant = await post('grants', { grant: await grantBy(signer, word, agent, { uses: 9 }) });
  const calls = [];
  for (const [tool, args] of [
    [word, {}],
    ['send_email', { to: ADDRESS, body: word }],
    ['ping', { note: word }],
  ]) {
    calls.push(await post('check', { session, tool, args, call: tool }));
  }
  await post('asks', { decision: calls[2].id });
  const { offer } = (await sidecar.admin.get(`/v1/decisions/${calls[2].id}/explanation`)).body;
  const ids = [event, ...notes, record, grant, ...calls].map(({ id }) => id);
  return { agent, token, tokenId, offer, ids: [...ids, tokenId] };
}

async function company() {
  const sidecar = await startSidecar({ clientSecret: CLIENT_SECRET });
  const people = { ann: { name: SECRET }, bob: {} };
  await withProvider(sidecar, { people, agents: ['{sub}/*'] });
  const [ann, annsKey] = [await signIn(sidecar, 'ann'), await enroll(sidecar, { agents: ['ann/*'] })];
  const shared = await sidecar.grant({ sub: '*', tools: ['shared'] });
  const annsGroup = await sidecar.grant({ sub: 'ann/*', tools: [SECRET] });
  const others = [];
  for (const agent of OTHERS) others.push(await work(sidecar, agent, SECRET));
  const hidden = [ann.id, ann.key, annsKey.keyId, annsGroup.id, ...others.flatMap(({ ids }) => ids)];
  return { sidecar, others, hidden, shared, bobsKey: await enroll(sidecar, { agents: ['bob/*'] }) };
}

/** Each kind of token that Bob can hold. */
async function tokensOf(sidecar, { agent, token, tokenId }) {
  const made = [
    { scope: 'role', agent, role: 'executor', session: SESSION },
    { scope: 'auditor', agent },
    { scope: 'auditor', agents: ['bob/*'] },
    { scope: 'approver', agents: [agent, 'bob/other'] },
  ].map((request) => sidecar.app.tokens.create(request));
  return [{ scope: 'host', token, id: tokenId }, ...(await Promise.all(made)), await signIn(sidecar, 'bob')];
}

/** What Bob may put in a request: his own names and ids, and everyone else's, which he is taken to have learnt. */
async function valuesFor({ sidecar, others, hidden, shared, bobsKey }, own, tokens) {
  const evenly = (mine, theirs) => theirs.flatMap((value, index) => [value, mine[index % mine.length]]);
  const ids = evenly([...own.ids, ...tokens.map(({ id }) => id)], [...hidden, shared.id]);
  const { offer } = others[0];
  const subs = evenly([own.agent], [...OTHERS, '*', 'bob*']);
  const bySomeone = (sign) =>
    Promise.all(subs.flatMap((sub) => [bobsKey, sidecar.signer].map((key) => sign(key, sub))));
  const grants = [
    ...(await bySomeone((key, sub) => grantBy(key, 'ping', sub))),
    ...(await bySomeone((key, sub) => signOffer(sidecar, key, offer.once, { sub }))),
    await signOffer(sidecar, tokens.at(-1).signer, offer.once),
  ];
  const note = (replaces) => (key, sub) =>
    key.sign('zonegate-record+jwt', { sub, text: 'A', destinations: [], replaces });
  const records = [...(await bySomeone(note([]))), ...(await bySomeone(note([others[0].ids[1]])))];
  return {
    ...Object.fromEntries(
      ['id', 'decision', 'recheck', 'parents', 'replaces', 'before', 'after'].map((name) => [name, ids]),
    ),
    agent: evenly([own.agent], [...OTHERS, '*', 'bob/*']),
    agents: ['*', 'ann/*'],
    session: [SESSION],
    role: ['executor', 'assistant', 'gatekeeper'],
    source: [SOURCE],
    subject: [...evenly([SOURCE, ADDRESS], hidden), ...hidden.map((id) => `memory:${id}`)],
    value: [ADDRESS],
    kind: ['email'],
    key: ['reports'],
    tool: ['ping', 'send_email', 'shared'],
    call: ['ping', 'send_email'],
    args: [{}, { to: ADDRESS }],
    grant: grants,
    approval: grants,
    record: [...records, ...hidden.slice(4, 12)],
    expiresAt: ['2100-01-01T00:00:00Z'],
    wait: [0],
    all: ['true'],
    text: [`Reports go to ${ADDRESS} https://client.example/`],
    other: ['reports', SESSION, ADDRESS],
  };
}

async function send({ url }, route, { token }, { id = '', query = {}, body }) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
  const response = await fetch(`${url}${route.path.replace(':id', id)}?${search}`, {
    method: route.method.toUpperCase(),
    headers: { authorization: `Bearer ${token}`, origin: url },
    body: body && JSON.stringify(body),
  });
  // That stream has no end, so a test of its own reads it.
  const isEndless = route.path === FOLLOW && response.ok;
  return { status: response.status, text: isEndless ? String(await response.body.cancel()) : await response.text() };
}

/** Every row of every table that is not of one of Bob's agents. */
async function rowsOfOthers({ app, settings }) {
  await app.auditIndex.catchUp(Agents.all);
  const tables = settings.databaseUrl
    ? sql`select tablename as name from pg_tables where schemaname = current_schema()`
    : sql`select name from sqlite_master where type = 'table'`;
  const names = (await app.store.all(rawQuery(tables))).map(({ name }) => name);
  const contents = await app.store.read(names.map((name) => rawQuery(sql`select * from ${sql.table(name)}`)));
  const rows = contents.flatMap((found, index) => found.map((row) => ({ ...row, table: names[index] })));
  // Bob's own work moves the count of a key's signatures, and the index's place in the deployment's chain.
  return rows
    .filter(({ agent, table }) => !agent?.startsWith('bob/') && !(table === 'cursors' && agent === ''))
    .map(({ signatures: _, ...row }) => row);
}

test("on no route does anyone read or change another's data", { timeout: 300_000 }, async () => {
  const world = await company();
  const { sidecar, hidden } = world;
  const textsOf = (rows) => new Set(rows.map((row) => JSON.stringify(row)));
  const isOwned = ({ agent, group_prefix, table }) => Boolean(agent) || (table === 'grants' && group_prefix !== 'bob/');
  const before = await rowsOfOthers(sidecar);
  // Bob puts these into what he signs, so they come back to him.
  const quoted = [world.others[0].offer.once.claims.approves.decision, world.others[0].ids[1]];
  const neverAccepted = [];

  let [own, tokens, values] = [];
  for (const [index, route] of routes.entries()) {
    // A change can end what the next route needs, so Bob then starts anew.
    if (index === 0 || (routes[index - 1].method !== 'get' && isPrivate(routes[index - 1]))) {
      own = await work(sidecar, `bob/${index}`, 'open');
      tokens = await tokensOf(sidecar, own);
      values = await valuesFor(world, own, tokens);
    }
    const admitted = tokens.filter(({ scope }) => route.scopes === 'public' || route.scopes.includes(scope));
    for (const token of tokens.filter((each) => !admitted.includes(each))) {
      expect((await send(sidecar, route, token, { id: hidden[0] })).status, nameOf(route)).toBe(403);
    }
    if (admitted.length === 0) continue;

    const cases = fc.tuple(fc.constantFrom(...admitted), requestsFor(route, values));
    const sampled = fc.sample(cases, { seed: 16, numRuns: isPrivate(route) ? MOST_RUNS : 3, unbiased: true });
    // Chance must not decide whether the one id that fits a route is tried. A token's own comes last, as it may end it.
    const ids =
      route.path.includes(':id') && isPrivate(route) ? [...hidden.slice(0, 13), world.shared.id, ...own.ids] : [];
    const swept = ids.map((id, n) => [admitted[n % admitted.length], { ...sampled[n][1], id }]);
    if (ids.length > 0) swept.push([admitted[0], { id: admitted[0].id }]);
    let isAccepted = false;
    for (const [n, [token, request]] of [...swept, ...sampled].entries()) {
      if (n >= swept.length + LEAST_RUNS && (isAccepted || NEVER_ACCEPTED.includes(nameOf(route)))) break;
      const { status, text } = await send(sidecar, route, token, request);
      const asked = JSON.stringify(request);
      const told = `${nameOf(route)} as ${token.scope} with ${asked}: ${text}`;
      const unknown = [SECRET, ...hidden.filter((id) => !asked.includes(id) && !quoted.includes(id))];
      const names = status < 300 ? OTHERS.map((agent) => `"agent":"${agent}"`) : [];
      expect(status, told).toBeLessThan(500);
      expect(
        [...unknown, ...names].filter((word) => text.includes(word)),
        told,
      ).toEqual([]);
      isAccepted ||= status < 300;
    }
    if (isPrivate(route) && !isAccepted) neverAccepted.push(nameOf(route));

    if (route.method === 'get' && index < routes.length - 1) continue;
    const after = await rowsOfOthers(sidecar);
    const [was, is] = [textsOf(before), textsOf(after)];
    expect(
      [...was].filter((row) => !is.has(row)),
      `${nameOf(route)} changed`,
    ).toEqual([]);
    expect(
      [...textsOf(after.filter(isOwned))].filter((row) => !was.has(row)),
      `${nameOf(route)} added`,
    ).toEqual([]);
  }
  expect(neverAccepted.sort(), 'routes that were refused every time, and so not tested').toEqual(NEVER_ACCEPTED);
});

test('nothing that others do changes any answer that one can read, not even a count', async () => {
  const world = await company();
  const { sidecar } = world;
  const own = await work(sidecar, 'bob/mail', 'open');
  const tokens = await tokensOf(sidecar, own);
  const values = await valuesFor(world, own, tokens);
  const reads = routes
    .filter((route) => route.method === 'get' && isPrivate(route))
    .flatMap((route) => {
      const admitted = tokens.filter(({ scope }) => route.scopes.includes(scope));
      const requests = [{}, ...fc.sample(requestsFor(route, values), { seed: 16, numRuns: 2 })];
      return admitted.flatMap((token) => requests.map((request) => [route, token, request]));
    });
  const answers = () => Promise.all(reads.map(async (read) => [nameOf(read[0]), await send(sidecar, ...read)]));
  const before = await answers();
  const headers = { authorization: `Bearer ${tokens.at(-1).token}` };
  const stream = await fetch(`${sidecar.url}/v1/audit/follow`, { headers });

  for (const agent of OTHERS) await work(sidecar, agent, `more${SECRET}`);
  await signIn(sidecar, 'ann');
  expect(await answers()).toEqual(before);

  await sidecar.app.gate.check({ agent: own.agent, session: SESSION, tool: 'last', args: {} });
  let followed = '';
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    followed += chunk;
    if (followed.includes('"last"') && followed.endsWith('\n')) break;
  }
  expect(JSON.parse(followed)).toMatchObject({ agent: own.agent, tool: 'last' });
});
