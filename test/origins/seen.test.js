import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forget } from '../../src/origins/forget.js';
import { keptTextOf } from '../../src/origins/kept-text.js';
import { Scan } from '../../src/origins/scan.js';
import { digestOf, seedOf } from '../../src/origins/seen/digests.js';
import { Block, entriesOf, merged } from '../../src/origins/seen/entries.js';
import { findShowings } from '../../src/origins/seen/lookup.js';
import { KEPT } from '../../src/origins/untrusted.js';
import { erase } from '../../src/server/erasure/erase.js';
import { prune } from '../../src/server/jobs/retention.js';
import { query } from '../../src/store/query.js';
import { Agents } from '../../src/util/agents.js';
import { DAY } from '../../src/util/time.js';
import { read, sql } from '../review/support.js';
import { codesOf, startSidecar } from '../support/sidecar.js';

const range = (from, count) => Array.from({ length: count }, (_, n) => from + n);
const rowsOf = (sidecar, table) => sql(sidecar, (db) => db.selectFrom(table).selectAll());
const show = ({ app }, source, text) =>
  app.events.report({ agent: 'default', session: 'reader' }, { type: 'content', source, text });
const showingsOf = ({ app }, names) => findShowings(app.store, 'default', '', names);
const isSuspect = async (sidecar, to) =>
  codesOf(await sidecar.check('send_email', { to })).includes('untrusted_origin');
const passDays = ({ time, app }, days) => {
  time.offset += days * DAY;
  return prune(app.store, app.clock(), 30 * DAY);
};

/** Numbers count for each source, as addresses do, and take the least time to scan. */
const numbers = (from, count) => range(100_000 + from, count).join('    ');
const nameOf = (n) => `name:${100_000 + n}`;

test('a block gives back the entries that it was made of, however far apart their fields are', () => {
  const upTo = (bits) =>
    fc.integer({ min: 0, max: bits }).chain((used) => fc.nat().map((n) => (n * 1_000_003) % 2 ** used));
  const entry = fc.record({ digest: upTo(50), source: upTo(33), reading: upTo(40), day: upTo(17) });
  const property = fc.property(fc.uniqueArray(entry, { selector: ({ digest }) => digest }), (given) => {
    const entries = merged(given.map(({ digest, ...rest }) => entriesOf(Float64Array.of(digest), rest)));
    const block = new Block(Block.of(entries).bytes);
    expect(block.entries()).toEqual(entries);
    for (const wanted of given) {
      const found = [];
      block.find(wanted.digest, wanted.day, 5, found);
      block.find(wanted.digest, wanted.day + 1, 5, found);
      expect(found).toEqual([wanted]);
    }
  });
  fc.assert(property, { seed: 18 });
});

test('a million names that are nearly alike have a million digests, which never change', () => {
  const seed = seedOf('default', '');
  const digests = Float64Array.from(range(0, 1e6), (n) =>
    digestOf(seed, `email:u${n % 1000}@d${(n / 1000) | 0}.example`),
  );
  expect(digests.sort().filter((digest, n) => digest === digests[n - 1])).toHaveLength(0);
  expect(['email:eve@evil.example', 'pair:eve 史'].map((name) => digestOf(seed, name))).toEqual([
    694244474923883, 845959294439305,
  ]);
});

test('every name that a scan finds in a text is found again, in any script', async () => {
  const sidecar = await startSidecar();
  const piece = fc.oneof(
    fc.constantFrom(
      'Eve',
      'smith',
      'id 42',
      'A-77',
      '报告',
      'Привет',
      '😀',
      '𠮷',
      '"a b"',
      'x@y.example',
      '#ops',
      '/a/b',
    ),
    fc.string({ unit: 'grapheme' }),
  );
  const texts = fc.sample(fc.array(piece, { minLength: 5, maxLength: 40 }), { seed: 18, numRuns: 60 });
  for (const text of texts.map((pieces) => pieces.join(' '))) {
    await show(sidecar, 'page', text);
    const names = [...new Scan().read(text).names].filter((name) => !/^(?:file|ending):/.test(name));
    const found = await showingsOf(sidecar, names);
    expect(names.filter((_, index) => found[index].length === 0)).toEqual([]);
  }
});

test('two sidecars know just what a plain list would, through reading at once, forgetting and retention', async () => {
  const first = await startSidecar();
  const sidecars = [first, await startSidecar({ replicaOf: first })];
  const reading = fc.record({
    source: fc.constantFrom('a', 'b', 'c'),
    from: fc.nat(60_000),
    count: fc.constantFrom(1, 300, 3000, 3000, 9000),
  });
  const step = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(reading, reading).map((reads) => ({ reads })) },
    fc.record({ days: fc.constant(16) }),
    fc.record({ forgotten: fc.constantFrom('a', 'b') }),
  );
  const probes = range(0, 700).map((n) => n * 97);
  let [today, known] = [0, []];
  const sourcesOf = (n) => known.filter(({ from, count }) => n >= from && n < from + count).map(({ source }) => source);

  for (const source of ['a', 'b']) await show(first, source, 'Hello');
  for (const { reads = [], days, forgotten } of fc.sample(step, { seed: 18, numRuns: 40 })) {
    await Promise.all(reads.map(({ source, from, count }, n) => show(sidecars[n], source, numbers(from, count))));
    if (days) await passDays(first, days);
    if (forgotten) await forget(first.app, 'default', forgotten);
    today += days ?? 0;
    known = [...known, ...reads.map((each) => ({ ...each, day: today }))].filter(
      ({ source, day }) => source !== forgotten && today - day < 30,
    );
    for (const sidecar of sidecars) {
      const found = await showingsOf(sidecar, probes.map(nameOf));
      const asText = (sources) => [...new Set(sources)].sort().join('');
      expect(found.map((all) => asText(all.map(({ source }) => source)))).toEqual(probes.map(sourcesOf).map(asText));
    }
  }
  expect((await rowsOf(first, 'seen_blocks')).some(({ node }) => node >= 32)).toBe(true);
});

test('a check on one sidecar sees at once what another has read or forgotten, and names the first event', async () => {
  const first = await startSidecar();
  const second = await startSidecar({ replicaOf: first });
  const to = 'eve@evil.example';
  expect(await isSuspect(second, to)).toBe(false);
  const id = await show(first, 'mail:1', `${to} ${numbers(0, 20_000)}`);
  await show(first, 'mail:1', to);
  expect((await second.check('send_email', { to })).reasons).toContainEqual(
    expect.objectContaining({ code: 'untrusted_origin', source: expect.objectContaining({ id }) }),
  );
  await forget(first.app, 'default', 'mail:1');
  expect(await isSuspect(second, to)).toBe(false);
});

test('a value lasts from its last reading, and for good once a call has written it down', async () => {
  const sidecar = await startSidecar();
  const addresses = ['once', 'again', 'written'].map((name) => `${name}@evil.example`);
  const suspects = async () => Promise.all(addresses.map((to) => isSuspect(sidecar, to)));
  await show(sidecar, 'mail:1', addresses.join(' '));
  const { call } = await sidecar.check('write_file', { path: '/notes.md', content: addresses[2] });
  await sidecar.report({ type: 'tool_result', call, result: 'ok' });
  await passDays(sidecar, 20);
  // So many readings are merged into one block with the first.
  for (let n = 0; n < 13; n++) await show(sidecar, 'mail:1', n === 0 ? addresses[1] : `other${n}@acme.example`);
  await passDays(sidecar, 20);
  expect(await suspects()).toEqual([false, true, true]);
  await passDays(sidecar, 20);
  expect(await suspects()).toEqual([false, false, true]);
  await forget(sidecar.app, 'default', 'mail:1');
  expect(await suspects()).toEqual([false, false, false]);
});

test('after retention only the sightings of what was called for are left, and no text or value', async () => {
  const sidecar = await startSidecar();
  const crowd = range(0, 1200).map((n) => `user${n}@crowd.example`);
  await show(sidecar, 'mail:1', crowd.join('\n'));
  await sidecar.report({ type: 'user_message', text: 'I am ann@acme.example' });
  await sidecar.check('send_email', { to: crowd[7] });
  await passDays(sidecar, 29);
  expect(await rowsOf(sidecar, 'sightings')).toHaveLength(1201);

  await passDays(sidecar, 3);
  expect((await rowsOf(sidecar, 'sightings')).map(({ value }) => value.split(' ')[1]).sort()).toEqual([
    'ann@acme.example',
    crowd[7],
  ]);
  expect((await rowsOf(sidecar, 'events')).map(keptTextOf)).toEqual([null, null]);
  expect((await rowsOf(sidecar, 'seen_blocks')).filter(({ size }) => size > 0)).toEqual([]);
  const { steps } = await read(sidecar, 'audit/trace', { subject: crowd[7] });
  expect(steps.map(({ kind }) => kind)).toEqual(['sighting', 'decision']);
});

test('a packed text is redacted, gives its excerpt, and goes with an erasure or with its source', async () => {
  const sidecar = await startSidecar();
  const filler = 'and so on, '.repeat(100);
  await show(sidecar, 'mail:1', `${filler} password=hunter2 Write to eve@evil.example`);
  await show(sidecar, 'mail:2', `${filler} kim@acme.example`);
  const texts = async () => (await rowsOf(sidecar, 'events')).sort((a, b) => (a.id < b.id ? -1 : 1)).map(keptTextOf);
  expect((await texts())[0]).toContain('password=[redacted] Write');
  const { id } = await sidecar.check('send_email', { to: 'eve@evil.example' });
  expect((await read(sidecar, `decisions/${id}/explanation`)).paths[0].excerpt.match).toBe('eve@evil.example');

  // Now only the text tells who is in it.
  await sql(sidecar, (db) => db.deleteFrom('sightings'));
  await erase(sidecar.app, { address: 'kim@acme.example' }, Agents.all);
  expect(await texts()).toEqual([expect.any(String), null]);
  expect(await showingsOf(sidecar, ['email:kim@acme.example'])).toEqual([[]]);
  await forget(sidecar.app, 'default', 'mail:1');
  expect(await texts()).toEqual([null, null]);
});

test('to erase one session keeps what another read from the same source', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['send_email'], allow: [{ kind: 'email', match: '*' }] });
  const read = (session, source, text) => sidecar.report({ session, type: 'content', source, text });
  for (const session of ['tg:kim@client.example', 'other']) await read(session, 'mail:1', 'Mail eve@evil.example');
  // Enough for the blocks of both to become one.
  for (let n = 0; n < 8; n++) await read('main', `page:${n}`, `n${n}@acme.example`);
  await sidecar.admin.post('/v1/erasures').send({ address: 'kim@client.example' }).expect(200);
  expect((await sidecar.check('send_email', { to: 'eve@evil.example' })).reasons).toMatchObject([
    { code: 'untrusted_origin', source: { name: 'erased', session: '' } },
  ]);
});

test("to forget a source keeps the first release's row for a value that another source showed too", async () => {
  const sidecar = await startSidecar();
  const { store } = sidecar.app;
  for (const source of ['mail:1', 'mail:2'])
    await sidecar.report({ type: 'content', source, text: 'eve@evil.example' });
  const [{ id }] = await store.all(query((db) => db.selectFrom('events').select('id').where('source', '=', 'mail:1')));
  await store.write([
    query((db) => db.insertInto('untrusted').values({ digest: 1, source: 0, event: id, seen: KEPT })),
  ]);
  await forget(sidecar.app, 'default', 'mail:1');
  expect(await store.all(query((db) => db.selectFrom('untrusted').select('digest')))).toEqual([{ digest: 1 }]);
});
