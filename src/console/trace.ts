import type { Decision } from '../schema/decision.js';
import type { TraceStep } from '../schema/trace.js';
import { get } from './api.js';
import { badge, type Child, destination, empty, h, heading, link, nextPage, pathTo, time, traceLink } from './dom.js';
import { quotation } from './path.js';
import { codesOf, describeChange, mainValuesOf, plural } from './wording.js';

export async function traceView({ subject, after }: Record<string, string>): Promise<Child> {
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
    h('label', {}, 'A destination, or the name of a source', input),
    h('button', {}, 'Trace'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    location.hash = `#/${pathTo('trace', { subject: input.value.trim() })}`;
  });
  return [
    heading('Trace', 'Every sighting, note, recall and call, oldest first.'),
    form,
    subject
      ? await history(subject, after)
      : empty('Follow a value or a source', 'Give an address, URL, channel or path, or a source such as mail:17.'),
  ];
}

async function history(subject: string, after: string | undefined): Promise<Child> {
  const { steps, next } = await get<{ steps: TraceStep[]; next?: string }>(pathTo('audit/trace', { subject, after }));
  if (steps.length === 0)
    return empty('Nothing is on record', 'No event, note or call has named ', destination(subject), '.');
  const items = steps.map((step) =>
    h(
      'li',
      step.kind === 'decision' ? String(step.entry.decision) : step.kind,
      h('p', 'muted', time(step.at), h('br'), step.agent !== 'default' && `${step.agent} / `, step.session),
      h('div', {}, describeStep(step)),
    ),
  );
  return [h('ol', 'card timeline', items), nextPage('Later', next && pathTo('trace', { subject, after: next }))];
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
        quotation(step.excerpt),
        step.values && traceLinks(step.values),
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
        badge(decision.decision),
        codesOf(decision).map(badge),
      );
      return [title, traceLinks(mainValuesOf(decision).slice(0, 10))];
    }
    default:
      return [h('p', 'title', badge(step.entry.type)), h('p', {}, describeChange(step.entry))];
  }
}
