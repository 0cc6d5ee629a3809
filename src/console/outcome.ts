import type { Decision } from '../schema/decision.js';
import { badge, type Child, h } from './dom.js';
import { ranDespite } from './ran-wording.js';

/** A refusal that stopped nothing must not look like one that did. */
export function outcomeBadges(call: Decision): Child {
  const despite = ranDespite(call);
  if (call.ranLater) return [badge(call.decision), ' ', h('span', 'muted', 'approved, and ran in another check')];
  if (!despite) return badge(call.decision);
  if (call.decision === 'allow') return [badge('allow'), ' ', h('span', 'muted', despite)];
  return [
    h('span', 'badge warn', 'ran'),
    ' ',
    h('span', 'muted', call.enforced ? despite : `${despite}, would ${call.decision}`),
  ];
}
