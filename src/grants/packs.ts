import type { PackOffer, Terms } from '../schema/grant.js';
import type { Packs } from '../targets/tools/declarations.js';
import { nameInPack } from '../targets/tools/packs.js';
import { ZonegateError } from '../util/errors.js';
import { DAY } from '../util/time.js';

/** For a key that signs only drafts. */
export const LONGEST_PACK_GRANT = 90 * DAY;

/** The grant that suits a pack: all its tools, under any prefix, with its rules. */
export function packGrant(given: string, packs: Packs = {}): Terms {
  const name = given.toLowerCase();
  const pack = Object.hasOwn(packs, name) ? packs[name] : undefined;
  if (!pack) {
    const known = Object.keys(packs).join(', ');
    throw new ZonegateError('invalid_request', `There is no pack "${given}". The packs are: ${known}`);
  }
  return { tools: [nameInPack(name, '*')], allow: pack.allow };
}

export function packOffers(packs: Packs = {}): PackOffer[] {
  return Object.entries(packs).map(([name, { about }]) => ({ name, about, terms: packGrant(name, packs) }));
}
