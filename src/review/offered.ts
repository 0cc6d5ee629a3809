import { isDeepStrictEqual } from 'node:util';
import type { GrantClaims } from '../schema/grant.js';
import { Agents } from '../util/agents.js';
import { HOUR, SECOND } from '../util/time.js';
import { explain } from './explain.js';
import { approvalOf } from './offer.js';
import type { ReviewParts } from './parts.js';

/** How far a signer's clock may be ahead. */
const LEEWAY = HOUR;

/** Whether signed claims are just what was drafted for the refused call that they name. */
export async function wasOffered(app: ReviewParts, claims: GrantClaims): Promise<boolean> {
  const { iss, aud, jti, iat, nbf, exp, act, ...terms } = claims;
  const { sub, approves, remembers = '' } = terms;
  const decision = await app.audit.decision(approves?.decision ?? remembers, Agents.only(sub));
  const isSigned = (draft: object): boolean => isDeepStrictEqual(JSON.parse(JSON.stringify(draft)), terms);
  // Whether the call has had an answer meanwhile is settled when the approval is committed.
  if (approves) return isSigned(approvalOf(decision, approves.follows));

  const { session, standing } = (await explain(app, decision, true)).offer;
  return [session, standing].some(
    (offer) => offer && isSigned(offer.claims) && (exp - offer.seconds) * SECOND <= app.clock() + LEEWAY,
  );
}
