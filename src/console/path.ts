import type { Excerpt, Explanation, OriginPath } from '../schema/explanation.js';
import { badge, type Child, caution, destination, h, time, traceLink } from './dom.js';

export function quotation(excerpt: Excerpt | undefined): Child {
  if (!excerpt) return h('p', 'muted', 'Its text is no longer kept.');
  return h('blockquote', {}, excerpt.before, excerpt.match && h('mark', {}, excerpt.match), excerpt.after);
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
export function pathDiagram(decision: Explanation, { value, source, excerpt, notes }: OriginPath): Child {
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
      quotation(excerpt),
    ),
    first && stage('Memory', first.record.createdAt, first.record.session, noted),
    stage(
      'Call',
      at,
      session,
      h('p', 'title', tool, badge(decision.decision)),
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
