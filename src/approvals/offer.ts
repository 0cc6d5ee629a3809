import { z } from 'zod';
import type { Decision, Reason } from '../audit/decision.js';
import { messageOf } from '../errors.js';
import { approvalOf, standingGrantOf } from '../grants/approvals.js';
import { grantClaimsSchema, termsSchema } from '../grants/claims.js';
import { DAY, MINUTE, toSeconds } from '../time.js';

const draftSchema = z.object({
  claims: termsSchema.extend({
    sub: z.string(),
    approves: grantClaimsSchema.shape.approves,
    remembers: z.string().optional(),
  }),
  seconds: z.int().describe('How long it should last'),
});
export type Draft = z.infer<typeof draftSchema>;

/** What the user could sign in answer to a refusal. */
export const offerSchema = z.object({
  once: draftSchema.optional(),
  standing: draftSchema.optional(),
  whyNotOnce: z.string().optional(),
  unremembered: z.array(z.string()).describe('The reasons that no standing grant lifts'),
});
export type Offer = z.infer<typeof offerSchema>;

const LIFTED_BY_A_RULE = new Set(['not_granted', 'unknown_origin', 'untrusted_origin', 'untrusted_link']);

/**
 * @param whyNotOnce Set if the call itself should not be approved, though calls like it may be.
 * @param follows The answer that the user is shown, and would overrule.
 */
export function offerFor(decision: Decision, whyNotOnce?: string, follows?: number): Offer {
  let claims: Draft['claims'];
  try {
    claims = approvalOf(decision, follows);
  } catch (error) {
    return { whyNotOnce: messageOf(error), unremembered: [] };
  }
  const reasons = decision.reasons.filter(({ code, rule }) => rule || code !== 'rejected');
  const left = reasons.filter((reason) => !isRememberable(decision, reason));
  const standing = left.length < reasons.length ? standingGrantOf(decision) : undefined;
  return {
    once: whyNotOnce ? undefined : { claims, seconds: toSeconds(15 * MINUTE) },
    standing: standing && {
      claims: { ...standing, sub: decision.agent, remembers: decision.id },
      seconds: toSeconds(90 * DAY),
    },
    whyNotOnce,
    unremembered: [...new Set(left.map(({ code }) => code))],
  };
}

function isRememberable(decision: Decision, { code, rule, param, value }: Reason): boolean {
  const { tool, targets } = decision;
  if (rule || !LIFTED_BY_A_RULE.has(code) || tool.includes('*')) return false;
  const target = targets.find((other) => other.param === param && other.value === value);
  return !target || standingGrantOf({ ...decision, targets: [target] }).allow.length > 0;
}
