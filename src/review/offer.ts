import { needsUnattended, sessionGrantOf, standingGrantOf } from '../grants/approvals.js';
import { SESSION_MEMORY } from '../origins/session-state.js';
import { assess } from '../policy/assessment.js';
import type { Decision, Reason } from '../schema/decision.js';
import type { GrantOffer, Offer } from '../schema/explanation.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { DAY, MINUTE, toSeconds } from '../util/time.js';

/**
 * @param whyNotOnce Set if the call itself should not be approved, though calls like it may be.
 * @param follows The answer that the user is shown, and would overrule.
 */
export function offerFor(decision: Decision, whyNotOnce?: string, follows?: number): Offer {
  let claims: GrantOffer['claims'];
  try {
    claims = approvalOf(decision, follows);
  } catch (error) {
    return { whyNotOnce: messageOf(error), unremembered: [] };
  }
  const reasons = decision.reasons.filter(({ code, rule }) => rule || code !== 'rejected');
  const remedies = assess({ reasons }).reasons;
  const left = reasons.filter((reason, index) => remedies[index] !== 'grant' || !isRememberable(decision, reason));
  const standing = left.length < reasons.length ? standingGrantOf(decision) : undefined;
  // Only the user's words pick out what may be deleted.
  const isUnlifted = ({ code }: Reason): boolean => decision.unpicked === true && code === 'not_requested';
  const helpsSession =
    !decision.tool.includes('*') &&
    reasons.some((reason, index) => ['grant', 'session'].includes(remedies[index] ?? '') && !isUnlifted(reason));
  return {
    once: whyNotOnce ? undefined : { claims, seconds: toSeconds(15 * MINUTE) },
    session: helpsSession
      ? {
          claims: { ...sessionGrantOf(decision), sub: decision.agent, remembers: decision.id },
          seconds: toSeconds(SESSION_MEMORY),
        }
      : undefined,
    standing: standing && {
      claims: { ...standing, sub: decision.agent, remembers: decision.id },
      seconds: toSeconds(90 * DAY),
    },
    whyNotOnce,
    unremembered: [...new Set(left.map(({ code }) => code))],
  };
}

function isRememberable(decision: Decision, reason: Reason): boolean {
  const { param, value } = reason;
  const { tool, targets } = decision;
  // A yes to one call must not let the tool delete anything from then on.
  if (tool.includes('*') || (decision.can_delete && needsUnattended(reason))) return false;
  const target = targets.find((other) => other.param === param && other.value === value);
  return !target || standingGrantOf({ ...decision, targets: [target] }).allow.length > 0;
}

/** The claims that let the call of `decision` run once. Throws if no approval could. */
export function approvalOf(decision: Decision, follows?: number): GrantOffer['claims'] {
  const { id, agent, session, tool, callHash, reasons } = decision;
  if (decision.decision === 'allow')
    throw new ZonegateError('conflict', `The call ${id} was allowed, and needs no approval`);
  const final = reasons[assess({ reasons }).reasons.findIndex((remedy) => remedy === 'policy' || remedy === 'nothing')];
  if (final) throw new ZonegateError('forbidden', `No approval lifts "${final.code}". ${final.fix}`);

  const approves = { call: callHash, decision: id, untrusted: decision.decision === 'deny', follows };
  return { sub: agent, session, tools: [tool], allow: [], uses: 1, approves };
}
