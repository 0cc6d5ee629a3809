import { z } from 'zod';

export const outcomeSchema = z.enum(['allow', 'ask', 'deny']);
export type Outcome = z.infer<typeof outcomeSchema>;

const reasonsSchema = z.array(
  z.object({
    decision: z.enum(['ask', 'deny']),
    code: z.string().optional(),
    target: z.number().optional(),
    rule: z.unknown().optional(),
  }),
);

/** What `data.zonegate.decision` gives. A reason has a `code` from the base rules, or a user's `rule`. */
export const verdictSchema = z.object({
  outcome: outcomeSchema,
  enforced: z.boolean(),
  reasons: reasonsSchema,
  /** The refusals of observed rules, which had no part in the outcome. */
  observed: reasonsSchema.optional(),
  spend: z.array(z.string()),
  /** For a refusal: what it would `spend` after a yes at a host's prompt. */
  owes: z.array(z.string()).optional(),
  /** For a refusal: an approval would lift all its reasons. */
  approvable: z.boolean().optional(),
});

export type Verdict = z.infer<typeof verdictSchema> & { failure?: string };

export const POLICY_ERROR = { decision: 'deny', code: 'policy_error' } as const;

export function policyError(failure: string): Verdict {
  return { outcome: 'deny', enforced: true, reasons: [POLICY_ERROR], spend: [], failure };
}
