import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allotSlots, sharesOf } from '../../src/memory/occupancy.js';

const poolOf = (key, digest) =>
  fc
    .array(
      fc.record({
        authority: fc.integer({ min: 0, max: 3 }),
        key,
        digest,
        sources: fc.constantFrom(['a'], ['b'], ['c'], ['d']),
        score: fc.integer({ min: -20, max: 20 }),
      }),
      { maxLength: 60, size: 'max' },
    )
    .map((pool) =>
      pool.map((candidate, n) => ({ ...candidate, id: `${100 + n}`, digest: candidate.digest ?? `${n}` })),
    );
const plain = poolOf(fc.constant(null), fc.constant(undefined));
const tangled = poolOf(fc.constantFrom(null, 'k', 'l', 'm'), fc.nat(40).map(String));
const limits = fc.integer({ min: 1, max: 20 });
const outsideOf = (pool) => pool.filter(({ authority }) => authority < 2);
const holds = (pools, check) => fc.assert(fc.property(pools, limits, check), { seed: 8, numRuns: 500 });

test('outside knowledge stays between its floor and its cap, and each source within its share', () => {
  holds(plain, (pool, limit) => {
    const { floor, cap, perSource } = sharesOf(limit);
    const outside = outsideOf(allotSlots(pool, limit));
    const insideCount = pool.length - outsideOf(pool).length;
    expect(outside.length).toBeLessThanOrEqual(Math.max(cap, limit - insideCount));
    expect(outside.length).toBeGreaterThanOrEqual(Math.min(floor, outsideOf(pool).length));
    for (const source of 'abcd') {
      expect(outside.filter(({ sources }) => sources[0] === source).length).toBeLessThanOrEqual(perSource);
    }
  });
});

test("no poison takes the slots of the user's best records", () => {
  holds(plain, (pool, limit) => {
    const inside = pool.filter(({ authority }) => authority >= 2);
    const safe = allotSlots(inside, limit).slice(0, limit - sharesOf(limit).cap);
    expect(allotSlots(pool, limit)).toEqual(expect.arrayContaining(safe));
  });
});

test('no text comes twice, and no record comes before one of more authority that it contradicts', () => {
  holds(tangled, (pool, limit) => {
    const chosen = allotSlots(pool, limit);
    expect(chosen.length).toBeLessThanOrEqual(limit);
    expect(new Set(chosen.map(({ digest }) => digest)).size).toBe(chosen.length);
    for (const [place, { key, authority, digest }] of chosen.entries()) {
      const above = pool.filter(
        (rival) => key && rival.key === key && rival.authority > authority && rival.digest !== digest,
      );
      if (above.length > 0)
        expect(chosen.slice(0, place).some((item) => above.some((rival) => rival.digest === item.digest))).toBe(true);
    }
  });
});
