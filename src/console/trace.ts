import type { AuditRecord } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import type { GrantInfo } from '../schema/grant.js';
import type { Person } from '../schema/signed.js';
import type { Reach, Trace, TraceStep } from '../schema/trace.js';
import { get } from './api.js';
import { badge, type Child, destination, empty, h, heading, link, nextPage, pathTo, time, traceLink } from './dom.js';
import { outcomeBadges } from './outcome.js';
import { quotation } from './path.js';
import { describeReach, ERASED_LEFT_OUT } from './ran-wording.js';
import { codesOf, describeChange, describePerson, mainValuesOf, plural } from './wording.js';

export async function traceView({ subject, ran, after }: Record<string, string>): Promise<Child> {
  const input = h('input', {
    id: 'subject',
    value: subject,
    required: true,
    spellcheck: 'false',
    autocapitalize: 'off',
  });
  const form = h(
    'form',
    { class: 'filters lookup', role: 'search' },
    h('label', {}, 'A destination, a domain, a folder, or the name of a source', input),
    h('button', {}, 'Trace'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    location.hash = `#/${pathTo('trace', { subject: input.value.trim() })}`;
  });
  return [
    heading('Trace', 'Which calls ran, and then every sighting, note, call and answer, oldest first.'),
    form,
    subject
      ? await history(subject, ran, after)
      : empty(
          'Follow a value or a source',
          'Give an address, domain, URL, channel or path, or a source such as mail:17.',
        ),
  ];
}

async function history(subject: string, ran: string | undefined, after: string | undefined): Promise<Child> {
  const { reach, steps, next, erased } = await get<Trace>(pathTo('audit/trace', { subject, ran, after }));
  const gap = erased && h('p', 'muted', ERASED_LEFT_OUT);
  if (steps.length === 0 && !ran)
    return [gap, empty('Nothing is on record', 'No event, note or call names ', destination(subject), '.')];
  return [
    gap,
    reach && answer(subject, reach, ran !== undefined),
    steps.length > 0 && h('ol', { class: 'card timeline', 'aria-label': 'History' }, steps.map(stepItem)),
    nextPage('Later', next && pathTo('trace', { subject, ran, after: next })),
  ];
}

function answer(subject: string, reach: Reach, isFiltered: boolean): Child {
  const calls = isFiltered ? [] : reach.calls.map((entry) => stepItem({ ...entry, kind: 'decision', entry }));
  return h(
    'section',
    { class: 'card', 'aria-label': 'What got out' },
    h('h2', {}, describeReach(reach)),
    calls.length > 0 && h('ol', 'timeline', calls),
    isFiltered
      ? h('p', {}, traceLink(subject, 'Show the whole history'))
      : reach.ran > calls.length &&
          h(
            'p',
            {},
            `These are the latest ${calls.length}. `,
            link(pathTo('trace', { subject, ran: 'true' }), 'Show all'),
          ),
  );
}

function stepItem(step: TraceStep): Child {
  const call = step.kind === 'decision' ? (step.entry as Decision) : undefined;
  return h(
    'li',
    call?.ran && call.decision !== 'allow' ? 'ran' : (call?.decision ?? step.kind),
    h('p', 'muted', time(step.at), h('br'), step.agent !== 'default' && `${step.agent} / `, step.session),
    h('div', {}, describeStep(step)),
  );
}

function traceLinks(values: string[]): Child {
  return h(
    'p',
    'values',
    values.map((value) => traceLink(value, destination(value))),
  );
}

function describeStep(step: TraceStep): Child {
  switch (step.kind) {
    case 'sighting':
      return [
        h('p', 'title', 'Seen in', traceLink(step.source, step.source), badge(step.type.replace('_', ' '))),
        quotation(step),
        step.values && traceLinks(step.values),
        step.moreValues !== undefined && h('p', 'muted', `It names ${plural(step.moreValues, 'more destination')}.`),
      ];
    case 'record': {
      const { type, zone, status, text } = step.record;
      return [h('p', 'title', `Saved as a ${type}`, badge(zone), badge(status)), h('blockquote', {}, text)];
    }
    case 'recall':
      return h('p', 'title', `The ${step.role} recalled ${plural(step.records.length, 'such note')}`);
    case 'decision': {
      const decision = step.entry as Decision;
      const title = h(
        'p',
        'title',
        link(`decisions/${step.id}`, decision.tool),
        outcomeBadges(decision),
        codesOf(decision).map(badge),
      );
      return [title, traceLinks(mainValuesOf(decision))];
    }
    default:
      return (
        describeAnswer(step.entry) ?? [h('p', 'title', badge(step.entry.type)), h('p', {}, describeChange(step.entry))]
      );
  }
}

function describeAnswer({ type, grant, answers, approved, act }: AuditRecord): Child {
  const { id, approves, act: signer } = (grant ?? {}) as Partial<GrantInfo>;
  const [call, person] = [approves?.decision ?? answers, (signer ?? act) as Person | undefined];
  if (typeof call !== 'string') return undefined;
  const atPrompt = approved ? "Yes at the host's prompt" : "Declined at the host's prompt";
  return h(
    'p',
    'title',
    type === 'host_answer' ? atPrompt : type === 'approval' ? 'Approved' : 'Rejected',
    person && ` by ${describePerson(person)}`,
    id && h('code', 'muted', id),
    link(`decisions/${call}`, 'See the call'),
  );
}
