import { z } from 'zod';
import type { Decision, Reason } from '../schema/decision.js';
import type { Target } from '../schema/target.js';
import { defaultBundle } from './bundle.js';
import { RegoModule } from './wasm.js';

const ENTRYPOINT = 'zonegate/review/assessment';

const assessmentSchema = z.object({
  /** For each reason: the least that would lift it. Only an approval that has seen the source lifts a denial. */
  reasons: z.array(z.enum(['grant', 'session', 'approval', 'policy', 'nothing'])),
  approvable: z.boolean(),
  targets: z.array(
    z.object({
      needs_rule: z.boolean(),
      from_user: z.boolean(),
      only_in_d2: z.boolean(),
      agent_may_choose: z.boolean(),
    }),
  ),
});
export type Assessment = z.infer<typeof assessmentSchema>;

let baseRules: RegoModule | undefined;

/** What the base rules say about a decision that was made: what would lift its reasons, and how its targets stand. */
export function assess(decision: { reasons?: Reason[]; targets?: (Target & { origins: string[] })[] }): Assessment {
  baseRules ??= new RegoModule(defaultBundle().wasm, ENTRYPOINT);
  const reasons = (decision.reasons ?? []).map(({ decision, code, rule }) => ({
    decision,
    code: rule ? undefined : code,
  }));
  const targets = (decision.targets ?? []).map(({ kind, effect, origins }) => ({ kind, effect, origins }));
  return assessmentSchema.parse(baseRules.query(ENTRYPOINT, { reasons, targets }));
}

/** Whether the call did not run, and the user's consent would let it. */
export function needsConsent({ decision, enforced, reasons }: Decision): boolean {
  return decision !== 'allow' && enforced && assess({ reasons }).approvable;
}
