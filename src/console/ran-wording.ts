import type { Decision } from '../schema/decision.js';
import type { Row } from '../schema/explanation.js';
import type { Reach } from '../schema/trace.js';
import { plural } from './wording.js';

// The terminal uses these too, so that both say the same.

/** Why a call ran although it was refused. */
export function ranDespite({ decision, enforced, ran }: Decision): string | undefined {
  if (!ran || decision === 'allow') return undefined;
  return enforced ? "after a yes at the host's prompt" : 'in observe mode';
}

export function describeReach({ ran, stopped }: Reach): string {
  const others = stopped > 0 ? ` ${plural(stopped, 'call')} did not run.` : '';
  return `${ran > 0 ? plural(ran, 'call') : 'No call'} ran.${others}`;
}

export function describeRow({ sender, subject }: Row): string {
  return [sender && `from ${sender}`, subject && `subject ${JSON.stringify(subject)}`].filter(Boolean).join(', ');
}
