import { isDeepStrictEqual } from 'node:util';
import type { Drafts } from '../auth/key-limits.js';
import { LONGEST_PACK_GRANT, packOffers } from '../grants/packs.js';
import { confirmationOf } from '../memory/confirmation.js';
import type { GrantClaims } from '../schema/grant.js';
import type { RecordClaims } from '../schema/memory-record.js';
import { Agents } from '../util/agents.js';
import { HOUR, SECOND, toSeconds } from '../util/time.js';
import { explain } from './explain.js';
import { approvalOf } from './offer.js';
import type { ReviewParts } from './parts.js';

/** How far a signer's clock may be ahead. */
const LEEWAY = HOUR;

/** @param app Called late, since the verifier that asks is one of its parts. */
export function draftsOf(app: () => ReviewParts): Drafts {
  return {
    isAnswer: (claims) => isAnswer(app(), claims),
    isPackGrant: (claims) => isPackGrant(app(), claims),
    isConfirmation: (claims) => isConfirmation(app(), claims),
  };
}

function isSigned(draft: object, { iss, aud, jti, iat, nbf, exp, act, ...terms }: GrantClaims | RecordClaims): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(draft)), terms);
}

function lastsAtMost(seconds: number, { exp }: GrantClaims, now: number): boolean {
  return (exp - seconds) * SECOND <= now + LEEWAY;
}

async function isAnswer(app: ReviewParts, claims: GrantClaims): Promise<boolean> {
  const { sub, approves, remembers = '' } = claims;
  const decision = await app.audit.decision(approves?.decision ?? remembers, Agents.only(sub));
  // Whether the call has had an answer meanwhile is settled when the approval is committed.
  if (approves) return isSigned(approvalOf(decision, approves.follows), claims);

  const { session, standing } = (await explain(app, decision, true)).offer;
  return [session, standing].some(
    (offer) => offer && isSigned(offer.claims, claims) && lastsAtMost(offer.seconds, claims, app.clock()),
  );
}

async function isPackGrant({ policies, clock }: ReviewParts, claims: GrantClaims): Promise<boolean> {
  const offers = packOffers((await policies.refresh()).declarations.packs);
  return (
    lastsAtMost(toSeconds(LONGEST_PACK_GRANT), claims, clock()) &&
    offers.some(({ terms }) => isSigned({ ...terms, sub: claims.sub }, claims))
  );
}

async function isConfirmation(app: ReviewParts, claims: RecordClaims): Promise<boolean> {
  const [id] = claims.replaces;
  if (id === undefined) return false;
  const {
    claims: { exp, ...draft },
    outranks,
  } = await confirmationOf(app, id, Agents.only(claims.sub));
  return outranks.length === 0 && exp === claims.exp && isSigned(draft, claims);
}
