import { keyOf } from '../keys.js';

/** A digest has so many bits of hash. Above them is the root of its tree. */
export const HASH_BITS = 48;

/** Plain words have a tree of their own. Few checks ask for one, and every source has the same, so none is kept by source. */
export const ROOTS = { values: 2, words: 3 };

const PLAIN_WORD = /^(?:word:|pair:|name:\D*$)/;

export type Seed = readonly [number, number];

/** Makes the digests of one agent and subject differ from all others. */
export function seedOf(agent: string, subjectScope: string): Seed {
  const { long } = keyOf(agent, `seed:${subjectScope}`);
  return [Number.parseInt(long.slice(0, 8), 16) | 0, Number.parseInt(long.slice(8, 16), 16) | 0];
}

export function digestOf(seed: Seed, name: string): number {
  return digestOfParts(seed, PLAIN_WORD.test(name), name, '', '');
}

/** The same as `digestOf(seed, wordName(kind, word, next))`, without making that string. */
export function digestOfWord(seed: Seed, kind: string, word: string, next: string): number {
  return digestOfParts(seed, kind !== 'name:' || !/\d/.test(word), kind, word, next);
}

/**
 * It is a stored format. Text has a name for every few bytes, so SHA-256 would take longer than all the rest of reading.
 * Anyone can make two names collide, which adds no more suspicion than to write them both.
 */
function digestOfParts(seed: Seed, isPlainWord: boolean, first: string, second: string, third: string): number {
  let high = seed[0];
  let low = seed[1];
  for (let part = 0; part < (third ? 4 : 2); part++) {
    const text = part === 0 ? first : part === 1 ? second : part === 2 ? ' ' : third;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      high = Math.imul(high ^ code, 0x9e3779b1);
      high ^= high >>> 15;
      low = Math.imul(low ^ code, 0x85ebca77);
      low = ((low << 13) | (low >>> 19)) + high;
    }
  }
  high = mixed(high ^ mixed(low));
  low = mixed(low + high);
  return (isPlainWord ? ROOTS.words : ROOTS.values) * 2 ** HASH_BITS + (high >>> 0) * 2 ** 16 + (low >>> 16);
}

/** MurmurHash3's last step, after which each bit depends on all. */
function mixed(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
