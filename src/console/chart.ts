import type { Summary } from '../schema/audit.js';
import { type Child, h } from './dom.js';

const HOUR = 3_600_000;
const MOST_BARS = 45;

interface Bar {
  start: Date;
  ask: number;
  deny: number;
  /** Refused, but ran. */
  ran: number;
}

const heightOf = ({ ask, deny, ran }: Bar): number => ask + deny + ran;

/**
 * Bars of so many hours that there are few enough. They begin at local midnight or a whole part of a day after.
 * Counts come by the hours of UTC, so in a zone that is off by part of an hour, bars begin that much later.
 */
function barsOf(hours: Summary['hours'], since: number): { bars: Bar[]; step: number } {
  const span = (Date.now() - since) / HOUR;
  const step = [1, 3, 6, 12].find((size) => span / size <= MOST_BARS) ?? 24 * Math.ceil(span / 24 / MOST_BARS);
  const start = new Date(Math.floor(since / HOUR) * HOUR);
  start.setHours(start.getHours() - (start.getHours() % step), 0, 0, 0);
  const bars: Bar[] = [];
  do {
    bars.push({ start: new Date(Math.ceil(start.getTime() / HOUR) * HOUR), ask: 0, deny: 0, ran: 0 });
    start.setTime(step === 1 ? start.getTime() + HOUR : start.setHours(start.getHours() + step));
  } while (Math.ceil(start.getTime() / HOUR) * HOUR <= Date.now());
  for (const { at, despite, stopped } of hours) {
    const bar = bars.findLast((each) => each.start.getTime() <= Date.parse(at)) ?? bars[0];
    if (bar) Object.assign(bar, { ask: bar.ask + stopped.ask, deny: bar.deny + stopped.deny, ran: bar.ran + despite });
  }
  return { bars, step };
}

const alsoRan = (count: number): string => (count > 0 ? `, ${count} refused but ran` : '');

/** Refusals over time, from `since` or else from the first decision. */
export function chart({ hours, despite, stopped }: Summary, since?: string): Child {
  const first = Math.min(Date.parse(since ?? hours[0]?.at ?? '') || Infinity, Date.now() - 23 * HOUR);
  const { bars, step } = barsOf(hours, first);
  const most = Math.max(1, ...bars.map(heightOf));
  const isOnTheHour = bars.every(({ start }) => start.getMinutes() === 0);
  const exact = new Intl.DateTimeFormat(undefined, {
    month: 'short',
    day: 'numeric',
    hour: step < 24 || !isOnTheHour ? 'numeric' : undefined,
    minute: isOnTheHour ? undefined : '2-digit',
  });
  const part = (kind: string, count: number): Child => {
    const element = h('span', kind);
    element.style.height = `${(100 * count) / most}%`;
    return count > 0 && element;
  };
  const columns = bars.map((bar) =>
    h(
      'div',
      { title: `${exact.format(bar.start)}: ${bar.deny} denied, ${bar.ask} asked${alsoRan(bar.ran)}` },
      part('ran', bar.ran),
      part('ask', bar.ask),
      part('deny', bar.deny),
    ),
  );
  const ticks = [bars[0], bars[bars.length >> 1], bars.at(-1)].map((bar) => h('span', {}, exact.format(bar?.start)));
  const peak = bars.find((bar) => heightOf(bar) === most);
  const label = `${stopped.deny} denied and ${stopped.ask} asked${alsoRan(despite)}${peak ? `, at most ${most} from ${exact.format(peak.start)}` : ''}`;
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
