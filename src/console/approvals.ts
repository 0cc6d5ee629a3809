import type { AskedBefore, WaitingCall } from '../schema/explanation.js';
import {
  badge,
  type Child,
  caution,
  destination,
  empty,
  h,
  heading,
  labelled,
  link,
  nextPage,
  pathTo,
  time,
} from './dom.js';
import { firstSteps } from './first-steps.js';
import { pending } from './queue.js';
import { withKey } from './shortcuts.js';
import { codesOf, mainValuesOf, meaningOfReason, withShortHost } from './wording.js';

const VALUES_SHOWN = 3;
const ARGUMENTS_SHOWN = 3;

export async function approvalsView({ before }: Record<string, string>): Promise<Child> {
  const { approvals, next } = await pending(before);
  return [
    heading('Approvals', 'Calls that did not run, and that your consent would let through.'),
    approvals.length > 0 ? h('ul', 'requests', approvals.map(requestCard)) : await nothingListed(before),
    nextPage('Older', next && pathTo('approvals', { before: next })),
  ];
}

async function nothingListed(before: string | undefined): Promise<Child> {
  if (before && (await pending(undefined, '1')).approvals.length > 0)
    return empty('No older call is waiting', link('approvals', 'Newer calls still wait for you'), '.');
  return (
    (await firstSteps()) ??
    empty('Nothing is waiting for you', 'A call that needs your consent appears here, and waits for a day.')
  );
}

export function askedBefore({
  repeats,
  rejectedAt,
}: { [Name in keyof AskedBefore]?: AskedBefore[Name] | undefined }): Child {
  if (!repeats && !rejectedAt) return undefined;
  return h(
    'p',
    'title',
    repeats ? h('span', 'badge warn', `asked ${repeats + 1} times`) : undefined,
    rejectedAt && h('span', 'badge bad', 'rejected before, on ', time(rejectedAt)),
  );
}

/** What tells two calls to one destination apart. */
function argumentLines({ args = {} }: WaitingCall, shown: string[]): Child {
  return Object.entries(args)
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const)
    .filter(([, text]) => text && !shown.includes(text))
    .slice(0, ARGUMENTS_SHOWN)
    .map(([name, text]) => h('p', 'line', h('span', 'muted', `${name} `), h('bdi', {}, text)));
}

function requestCard(call: WaitingCall, index: number): Child {
  const { id, at, agent, subject, session, tool, reasons } = call;
  const refused = mainValuesOf({ ...call, targets: [] });
  const shown = refused.slice(0, VALUES_SHOWN);
  const source = reasons.find((reason) => reason.source)?.source;
  const meanings = codesOf({ reasons })
    .filter((code) => code !== 'rejected')
    .map((code) => `${meaningOfReason(code)}. `);
  // A call that is made again has a new id, and is still the same card.
  const review = h('a', { class: 'button', id: `review-${call.callHash}`, href: `#/decisions/${id}` }, 'Review');
  return h(
    'li',
    `card request ${call.decision}`,
    h(
      'div',
      {},
      h('h2', {}, badge(call.decision), ' ', tool),
      shown.map((value) => [h('p', 'clipped', destination(withShortHost(value))), caution(value)]),
      refused.length > VALUES_SHOWN && h('p', 'muted', `and ${refused.length - VALUES_SHOWN} more`),
      argumentLines(call, shown),
      askedBefore(call),
      h('p', 'clipped', meanings, source && ['First seen in ', h('strong', {}, source.name), '.']),
      h('p', 'muted', time(at), labelled({ agent, subject, session })),
    ),
    index === 0 ? withKey('j', review) : review,
  );
}
