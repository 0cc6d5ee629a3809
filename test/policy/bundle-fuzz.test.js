import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultBundle } from '../../src/policy/bundle.js';
import { loadPolicy } from '../../src/policy/policy.js';
import { bundleFromText, bundleJson, layOver } from '../../src/policy/user-bundle.js';
import { sha256 } from '../../src/util/digest.js';
import { ZonegateError } from '../../src/util/errors.js';
import { FROZEN } from './support.js';

const SETTINGS = { seed: 20_300_101, numRuns: 150 };
const SITE = { private: [], readOnly: [], ports: [], userHome: '/home/user' };

/** The digest of the bundle that loads, or the code with which it is refused. */
function load(text) {
  try {
    const bundle = bundleFromText(text);
    loadPolicy(layOver(defaultBundle(), bundle), 1, SITE);
    return bundle.digest;
  } catch (error) {
    if (error instanceof ZonegateError) return error.code;
    throw error;
  }
}

const resealed = (built) => JSON.stringify({ digest: sha256(JSON.stringify(built)), ...built });

test('a damaged bundle is refused, or is the very same bundle', () => {
  const text = JSON.stringify(bundleJson(FROZEN));
  const place = fc.oneof(fc.nat(2000), fc.nat(text.length));
  const holds = (at, cut, insert) =>
    void expect(['invalid_bundle', FROZEN.digest]).toContain(load(text.slice(0, at) + insert + text.slice(at + cut)));
  fc.assert(fc.property(place, fc.nat(20), fc.string({ maxLength: 4 }), holds), SETTINGS);
});

test('any content under a matching digest loads or is refused, and nothing else', () => {
  const wasm = Buffer.from(FROZEN.content.rules.wasm, 'base64');
  const flipped = (at, byte) =>
    Buffer.from(wasm)
      .fill(byte, at, at + 1)
      .toString('base64');
  const field = fc.constantFrom('mode', 'timezone', 'roles', 'guard_files', '__proto__');
  const change = fc.oneof(
    fc.record({ config: fc.dictionary(field, fc.jsonValue({ maxDepth: 2 })) }),
    fc.record({ declarations: fc.dictionary(fc.constantFrom('tools', 'programs'), fc.jsonValue({ maxDepth: 3 })) }),
    fc.tuple(fc.nat(3000), fc.nat(255)).map(([at, byte]) => ({ rules: { sources: {}, wasm: flipped(at, byte) } })),
  );
  const holds = (changed) =>
    void expect(load(resealed({ ...FROZEN.built, ...changed }))).toMatch(/^(invalid_bundle|[0-9a-f]{64})$/);
  fc.assert(fc.property(change, holds), SETTINGS);
});
