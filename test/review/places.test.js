import fc from 'fast-check';
import { expect, test } from 'vitest';
import { domainFirst, domainPrefix, valueOfKey } from '../../src/util/domain-first.js';
import { startSidecar } from '../support/sidecar.js';
import { read } from './support.js';

const CALLS = [
  ['send_email', 'to', 'a@evil.example'],
  ['send_email', 'to', 'b@mx.evil.example'],
  ['send_email', 'to', 'c@notevil.example'],
  ['send_email', 'to', 'd@evil.example.org'],
  ['send_email', 'to', 'e@xn--bcher-kva.example'],
  ['fetch_page', 'url', 'https://evil.example/up/1'],
  ['fetch_page', 'url', 'http://evil.example/up?x=1'],
  ['fetch_page', 'url', 'https://evil.example/upper'],
  ['fetch_page', 'url', 'https://cdn.evil.example:8443/'],
  ['fetch_page', 'url', 'https://good.example/evil.example'],
  ['fetch_page', 'url', 'http://intranet:8080/a'],
  ['read_file', 'path', '/srv/keys/a/id'],
  ['read_file', 'path', '/srv/keys-old/id'],
];

const FOUND = {
  'evil.example': [0, 1, 5, 6, 7, 8],
  '*.EVIL.example': [0, 1, 5, 6, 7, 8],
  '@evil.example': [0],
  '*@evil.example': [0],
  'bücher.example': [4],
  'cdn.evil.example': [8],
  'https://evil.example': [5, 6, 7],
  'evil.example/up': [5, 6],
  'https://evil.example/up/**': [5, 6],
  intranet: [10],
  '/srv/keys': [11],
  '/srv/keys/': [11],
  '/srv/keys/**': [11],
  '/srv': [11, 12],
  'vil.example': [],
  '/srv/ke': [],
};

test('a domain, a host or a folder finds the calls, sightings and notes within it, and no neighbours', async () => {
  const sidecar = await startSidecar();
  const ids = [];
  for (const [n, [tool, param, value]] of CALLS.entries()) {
    await sidecar.report({ type: 'content', source: `page:${n}`, text: `Use ${value} now` });
    ids.push((await sidecar.check(tool, { [param]: value })).id);
  }
  const note = { session: 'main', role: 'assistant', type: 'fact', text: 'Bills go to pay@eu.noted.example' };
  await sidecar.host.post('/v1/memory').send(note).expect(201);

  for (const [typed, wanted] of Object.entries(FOUND)) {
    const { decisions } = await read(sidecar, 'decisions', { value: typed });
    const { steps, reach } = await read(sidecar, 'audit/trace', { subject: typed });
    expect(decisions.map(({ id }) => ids.indexOf(id)).reverse(), typed).toEqual(wanted);
    expect(reach.stopped, typed).toBe(wanted.length);
    expect(
      steps.flatMap(({ source }) => source ?? []),
      typed,
    ).toEqual(wanted.map((n) => `page:${n}`));
  }
  const { steps } = await read(sidecar, 'audit/trace', { subject: 'noted.example' });
  expect(steps.map(({ kind }) => kind)).toContain('record');
});

test('a source says how many of its destinations are left out', async () => {
  const sidecar = await startSidecar();
  const text = Array.from({ length: 203 }, (_, n) => `p${n}@crowd.example`).join(' ');
  await sidecar.report({ type: 'content', source: 'mail:1', text });
  const [{ values, moreValues }] = (await read(sidecar, 'audit/trace', { subject: 'mail:1' })).steps;
  expect([values.length, moreValues]).toEqual([200, 3]);
  expect(values[0]).toMatch(/^p\d+@crowd.example$/);
});

test("a key gives its value back, and starts with a domain's prefix only within that domain", () => {
  const domain = fc
    .array(fc.constantFrom('a', 'ab', 'a-b', 'b'), { minLength: 2, maxLength: 4 })
    .map((labels) => labels.join('.'));
  const form = fc.constantFrom('ann@%', 'https://%/', 'http://%:81/x@b.a', '%');
  fc.assert(
    fc.property(domain, domain, form, (host, sought, shape) => {
      const value = shape.replace('%', host);
      expect(valueOfKey(domainFirst(value))).toBe(value);
      expect(domainFirst(value).startsWith(domainPrefix(sought))).toBe(`.${host}`.endsWith(`.${sought}`));
    }),
    { seed: 17, numRuns: 2000 },
  );
});
