import type { Summary } from '../schema/audit.js';
import { type Child, h } from './dom.js';

const HOUR = 3_600_000;
const MOST_BARS = 45;

interface Bar {
  start: Date;
  ask: number;
  deny: number;
}

/** Bars of so many hours that there are few enough. They begin at local midnight or a whole part of a day after. */
function barsOf(hours: Summary['hours'], since: number): { bars: Bar[]; step: number } {
  const span = (Date.now() - since) / HOUR;
  const step = [1, 3, 6, 12].find((size) => span / size <= MOST_BARS) ?? 24 * Math.ceil(span / 24 / MOST_BARS);
  const start = new Date(since);
  start.setHours(start.getHours() - (start.getHours() % step), 0, 0, 0);
  const bars: Bar[] = [];
  do {
    bars.push({ start: new Date(start), ask: 0, deny: 0 });
    start.setTime(step === 1 ? start.getTime() + HOUR : start.setHours(start.getHours() + step));
  } while (start.getTime() <= Date.now());
  for (const { at, ask, deny } of hours) {
    const bar = bars.findLast((each) => each.start.getTime() <= Date.parse(at)) ?? bars[0];
    if (bar) Object.assign(bar, { ask: bar.ask + ask, deny: bar.deny + deny });
  }
  return { bars, step };
}

/** Refusals over time, from `since` or else from the first decision. */
export function chart({ hours, ask, deny }: Summary, since?: string): Child {
  const first = Math.min(Date.parse(since ?? hours[0]?.at ?? '') || Infinity, Date.now() - 23 * HOUR);
  const { bars, step } = barsOf(hours, first);
  const most = Math.max(1, ...bars.map((bar) => bar.ask + bar.deny));
  const exact = new Intl.DateTimeFormat(undefined, {
    month: 'short',
    day: 'numeric',
    hour: step < 24 ? 'numeric' : undefined,
  });
  const part = (kind: string, count: number): Child => {
    const element = h('span', kind);
    element.style.height = `${(100 * count) / most}%`;
    return count > 0 && element;
  };
  const columns = bars.map((bar) =>
    h(
      'div',
      { title: `${exact.format(bar.start)}: ${bar.deny} denied, ${bar.ask} asked` },
      part('ask', bar.ask),
      part('deny', bar.deny),
    ),
  );
  const ticks = [bars[0], bars[bars.length >> 1], bars.at(-1)].map((bar) => h('span', {}, exact.format(bar?.start)));
  const peak = bars.find((bar) => bar.ask + bar.deny === most);
  const label = `${deny} denied and ${ask} asked${peak ? `, at most ${most} from ${exact.format(peak.start)}` : ''}`;
  return h(
    'figure',
    'chart',
    h(
      'figcaption',
      {},
      h('span', {}, `Refusals in each ${step === 1 ? 'hour' : step === 24 ? 'day' : `${step} hours`}`),
      peak && h('span', {}, `peak ${most}`),
    ),
    h('div', { class: 'bars', role: 'img', 'aria-label': label }, columns),
    h('div', 'ticks', ticks),
  );
}
