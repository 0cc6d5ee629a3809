import type { Summary } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { get } from './api.js';
import { chart } from './chart.js';
import {
  type Child,
  destination,
  empty,
  h,
  heading,
  labelled,
  link,
  nextPage,
  pathTo,
  redraw,
  table,
  time,
} from './dom.js';
import { firstSteps } from './first-steps.js';
import { outcomeBadges } from './outcome.js';
import { codesOf, mainValuesOf, REASON_CODES, withShortHost } from './wording.js';

type Query = Record<string, string | undefined>;

const PERIODS = { '1': 'Last 24 hours', '7': 'Last 7 days', '30': 'Last 30 days', all: 'All time' };
const OUTCOMES = { '': 'Any', 'deny,ask': 'Refused', deny: 'Denied', ask: 'Asked', allow: 'Allowed' };
const RAN = { '': 'Any', true: 'Yes', false: 'No' };

export async function decisionsView({ days = '7', before, ...filter }: Query): Promise<Child> {
  const since = Number(days) > 0 ? new Date(Date.now() - Number(days) * 86_400_000).toISOString() : undefined;
  const [{ decisions, next }, summary] = await Promise.all([
    get<{ decisions: Decision[]; next?: string }>(pathTo('decisions', { ...filter, since, before })),
    get<Summary>(pathTo('audit/summary', { ...filter, since })),
  ]);
  const query = { days, ...filter };
  return [
    heading('Decisions', 'Every call that was checked, newest first.'),
    filters(query, summary),
    summary.hours.length > 0 &&
      h('section', { class: 'card overview', 'aria-label': 'Summary' }, totals(query, summary), chart(summary, since)),
    decisions.length > 0
      ? h('section', { class: 'card flush', 'aria-label': 'Decisions' }, decisionTable(decisions, filter.value))
      : ((await firstSteps()) ??
        empty(
          'No decisions match',
          'Try a longer period or fewer filters. A call is listed as soon as a host has checked it.',
        )),
    nextPage('Older', next && pathTo('decisions', { ...query, before: next })),
  ];
}

function filters(query: Query, { reasons }: Summary): Child {
  const choice = (name: string, label: string, options: Record<string, string>): Child => {
    const items = Object.entries(options).map(([value, text]) => Object.assign(h('option', {}, text), { value }));
    const select = h('select', { name, id: `filter-${name}` }, items);
    select.value = query[name] ?? '';
    select.addEventListener('change', () => form.requestSubmit());
    return h('label', {}, label, select);
  };
  const field = (name: string, label: string): Child =>
    h(
      'label',
      {},
      label,
      h('input', { name, id: `filter-${name}`, value: query[name], spellcheck: 'false', autocapitalize: 'off' }),
    );
  const codes = [...REASON_CODES, ...reasons.map(({ code }) => code), ...(query.reason ? [query.reason] : [])];
  const form = h(
    'form',
    { class: 'filters', role: 'search' },
    choice('days', 'Period', PERIODS),
    choice('decision', 'Outcome', OUTCOMES),
    choice('ran', 'Ran', RAN),
    choice('reason', 'Reason', { '': 'Any', ...Object.fromEntries(codes.map((code) => [code, code])) }),
    [field('tool', 'Tool'), field('value', 'Destination'), field('session', 'Session'), field('agent', 'Agent')],
    h('button', { id: 'filter-apply' }, 'Filter'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const given = Array.from(new FormData(form), ([name, value]) => [name, String(value).trim()]);
    const hash = `#/${pathTo('decisions', Object.fromEntries(given))}`;
    if (hash === location.hash) redraw();
    else location.hash = hash;
  });
  return form;
}

function totals(query: Query, { ran, despite, stopped }: Summary): Child {
  const total = (kind: string, label: string, count: number, filter: Query): Child =>
    h(
      'a',
      { class: `total ${kind}`, href: `#/${pathTo('decisions', { ...query, ...filter })}` },
      h('strong', {}, count.toLocaleString()),
      h('span', {}, label),
    );
  return h(
    'div',
    'totals',
    total('deny', 'Denied', stopped.deny, { decision: 'deny', ran: 'false' }),
    total('ask', 'Asked', stopped.ask, { decision: 'ask', ran: 'false' }),
    despite > 0 && total('ran', 'Refused, but ran', despite, { decision: 'deny,ask', ran: 'true' }),
    total('allow', 'Allowed', ran - despite, { decision: 'allow', ran: undefined }),
  );
}

/** @param sought The filter's destination, which is the one to show of a call that has several. */
function decisionTable(decisions: Decision[], sought = ''): Child {
  const part = sought.replace(/^\*\.?|\*+$/g, '').toLowerCase();
  return table(decisions, {
    Outcome: outcomeBadges,
    Call: ({ id, tool }) => link(`decisions/${id}`, tool),
    Destination(decision) {
      const values = mainValuesOf(decision);
      const first = values.find((value) => value.toLowerCase().includes(part)) ?? values[0];
      return (
        first &&
        h(
          'div',
          'clipped',
          destination(withShortHost(first)),
          values.length > 1 && h('span', 'muted', ` +${values.length - 1}`),
        )
      );
    },
    Reason: (decision) => codesOf(decision).join(', '),
    Session: ({ agent, session, subject }) =>
      h('span', 'muted', agent === 'default' ? session : `${agent} / ${session}`, labelled({ subject })),
    Time: ({ at }) => h('span', 'muted', time(at)),
  });
}
