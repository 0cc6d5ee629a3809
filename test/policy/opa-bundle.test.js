import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundleFromBytes, toOpaBundle } from '../../src/policy/opa-bundle.js';
import { bundleJson } from '../../src/policy/user-bundle.js';
import { packTarball, unpackTarball } from '../../src/util/tarball.js';
import { bundleOf, FROZEN } from './support.js';

const packed = toOpaBundle({ ...FROZEN, signature: 'a.b.c' });
const files = Object.fromEntries(unpackTarball(packed, 1e8));
const { 'rules/rules.rego': rego, ...withoutRego } = files;

test("the first release's bundle opens from its JSON, and keeps its digest and signature as an OPA bundle", () => {
  expect(bundleFromBytes(Buffer.from(`\ufeff${JSON.stringify(bundleJson(FROZEN))}\r\n`)).digest).toBe(FROZEN.digest);
  expect(bundleFromBytes(packed)).toMatchObject({ digest: FROZEN.digest, signature: 'a.b.c' });
});

test('files of any name and text come back as they were', () => {
  const name = fc.stringMatching(/^[a-zé 日]{1,120}(\/[a-zé 日]{1,120})?\.rego$/);
  const sources = fc.dictionary(name, fc.string({ unit: 'grapheme', maxLength: 600 }), { maxKeys: 3 });
  const roundTrip = fc.property(sources, (sources) => {
    const bundle = bundleOf({ rules: { sources, wasm: 'AAAA' } });
    expect(bundleFromBytes(toOpaBundle(bundle)).digest).toBe(bundle.digest);
  });
  fc.assert(roundTrip, { seed: 16, numRuns: 50 });
});

test.each([
  [
    'other Rego',
    packTarball({ ...files, 'rules/rules.rego': `${rego}#` }),
    'rules.rego" was added, removed or altered',
  ],
  ['less Rego', packTarball(withoutRego), 'rules.rego" was added, removed or altered'],
  ['more data', packTarball({ ...files, 'lib/data.json': '{}' }), 'data.json" was added'],
  ['a file twice', packTarball({ './rules/rules.rego': 'package other', ...files }), 'holds a file twice'],
  ['nothing of Zonegate', packTarball({ 'a.rego': 'package a' }), 'has no zonegate.json'],
  ['a cut end', packed.subarray(0, 2000), 'cannot be unpacked'],
  ['a cut archive', gzipSync(gunzipSync(packed).subarray(0, 4000)), 'cannot be unpacked'],
  ['a second layer', gzipSync(packed), 'holds no tar archive'],
  ['too much inside', gzipSync(Buffer.alloc(49 * 1024 * 1024), { level: 1 }), 'larger than'],
])('an archive with %s is refused', (_, bytes, why) => {
  expect(() => bundleFromBytes(bytes)).toThrow(why);
});
