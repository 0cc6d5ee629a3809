import type { Explanation, OriginPath, Passage, Row } from '../schema/explanation.js';
import { badge, type Child, caution, destination, h, time, traceLink } from './dom.js';
import { outcomeBadges } from './outcome.js';

function rowHead({ sender, subject }: Row): Child {
  return h(
    'dl',
    'facts',
    sender && [h('dt', {}, 'From'), h('dd', {}, h('bdi', {}, sender))],
    subject && [h('dt', {}, 'Subject'), h('dd', {}, h('bdi', {}, subject))],
  );
}

export function quotation({ excerpt, rows = [] }: Passage): Child {
  if (!excerpt) return h('p', 'muted', 'Its text is no longer kept.');
  const [first, ...others] = rows.map(rowHead);
  return [
    first,
    h('blockquote', {}, excerpt.before, excerpt.match && h('mark', {}, excerpt.match), excerpt.after),
    others.length > 0 && [h('p', 'muted', 'Also in'), others],
  ];
}

function stage(name: string, at: string, session: string | undefined, ...children: Child[]): Child {
  return h(
    'li',
    `stage ${name.toLowerCase()}`,
    h('h3', {}, name),
    h('div', 'box', children),
    h('p', 'muted', time(at), session && [' · ', h('bdi', {}, session)]),
  );
}

/** How a value travelled: from the content that first held it, through memory, to the call. */
export function pathDiagram(decision: Explanation, { value, source, notes, ...passage }: OriginPath): Child {
  const { at, session, tool, targets } = decision;
  const params = new Set(targets.filter((target) => target.value === value).map(({ param }) => param));
  const [first] = notes;
  const noted = notes.map(({ record, recall }) => [
    h(
      'p',
      'title',
      `Saved as a ${record.type}`,
      badge(record.zone),
      record.status !== 'active' && badge(record.status),
    ),
    h('blockquote', {}, record.text),
    recall && h('p', 'muted', 'Recalled ', time(recall.at)),
  ]);
  return h(
    'ol',
    { class: 'path', 'aria-label': 'The path from source to call' },
    stage(
      'Source',
      source.at,
      source.session,
      h('p', 'title', traceLink(source.name, source.name), badge('untrusted')),
      quotation(passage),
    ),
    first && stage('Memory', first.record.createdAt, first.record.session, noted),
    stage(
      'Call',
      at,
      session,
      h('p', 'title', tool, outcomeBadges(decision)),
      h(
        'p',
        {},
        h('span', 'muted', `${[...params].join(', ')}: `),
        traceLink(value, destination(value)),
        caution(value),
      ),
    ),
  );
}
