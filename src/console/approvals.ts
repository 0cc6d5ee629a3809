import type { Decision } from '../schema/decision.js';
import { get } from './api.js';
import { badge, type Child, caution, destination, empty, h, heading, nextPage, pathTo, time } from './dom.js';
import { codesOf, mainValuesOf, meaningOfReason } from './wording.js';

const VALUES_SHOWN = 3;

export function pending(before?: string): Promise<{ approvals: Decision[]; next?: string }> {
  return get(pathTo('approvals', { before }));
}

export async function approvalsView({ before }: Record<string, string>): Promise<Child> {
  const { approvals, next } = await pending(before);
  const list =
    approvals.length > 0
      ? h('ul', 'requests', approvals.map(requestCard))
      : empty('Nothing is waiting for you', 'A call that needs your consent appears here, and waits for a day.');
  return [
    heading('Approvals', 'Calls that did not run, and that your consent would let through.'),
    list,
    nextPage('Older', next && pathTo('approvals', { before: next })),
  ];
}

function requestCard(decision: Decision): Child {
  const { id, at, agent, session, tool, reasons } = decision;
  const refused = mainValuesOf({ ...decision, targets: [] });
  const source = reasons.find((reason) => reason.source)?.source;
  return h(
    'li',
    `card request ${decision.decision}`,
    h(
      'div',
      {},
      h('h2', {}, badge(decision.decision), ' ', tool),
      refused.slice(0, VALUES_SHOWN).map((value) => h('p', 'clipped', destination(value), caution(value))),
      refused.length > VALUES_SHOWN && h('p', 'muted', `and ${refused.length - VALUES_SHOWN} more`),
      h(
        'p',
        {},
        codesOf({ reasons: decision.reasons }).map(meaningOfReason).join('. '),
        '.',
        source && [' First seen in ', h('strong', {}, source.name), '.'],
      ),
      h('p', 'muted', time(at), ` · agent ${agent} · session `, h('bdi', {}, session)),
    ),
    h('a', { class: 'button', id: `review-${id}`, href: `#/decisions/${id}` }, 'Review'),
  );
}
