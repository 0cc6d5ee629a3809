import type { Decision } from '../schema/decision.js';
import type { Row } from '../schema/explanation.js';
import type { Reach } from '../schema/trace.js';
import { plural } from './wording.js';

// The terminal uses these too, so that both say the same.

/** Why a call ran although it was refused, in this check or in an earlier one. */
export function ranDespite({ decision, enforced, ran, approvals, spent }: Decision): string | undefined {
  if (decision === 'allow') {
    const approval = approvals.find(({ id }) => spent.includes(id));
    return approval && `on the approval ${approval.id}`;
  }
  if (!ran) return undefined;
  return enforced ? "after a yes at the host's prompt" : 'in observe mode';
}

export function describeReach(reach: Reach): string {
  const calls = (which: 'ran' | 'stopped'): string =>
    `${reach.atLeast?.includes(which) ? 'At least ' : ''}${plural(reach[which], 'call')}`;
  return `${reach.ran > 0 ? calls('ran') : 'No call'} ran.${reach.stopped > 0 ? ` ${calls('stopped')} did not run.` : ''}`;
}

export const ERASED_LEFT_OUT = 'Some records have been erased, and those are not searched.';

export function describeRow({ sender, subject }: Row): string {
  return [sender && `from ${sender}`, subject && `subject ${JSON.stringify(subject)}`].filter(Boolean).join(', ');
}
