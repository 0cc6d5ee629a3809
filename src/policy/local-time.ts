import type { PolicyInput } from '../schema/policy-input.js';
import { MINUTE, toSeconds } from '../util/time.js';

type Time = PolicyInput['time'];

/** Gives `input.time`. Formatting is slow, and its answer holds for a minute. */
export function localTimeIn(timeZone: string): (now: number) => Time {
  let format: Intl.DateTimeFormat | undefined;
  let last: (Omit<Time, 'unix'> & { minute: number }) | undefined;
  return (now) => {
    const minute = Math.floor(now / MINUTE);
    if (last?.minute !== minute) {
      format ??= new Intl.DateTimeFormat('en-US', { timeZone, weekday: 'long', hour: 'numeric', hourCycle: 'h23' });
      const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
      last = { minute, hour: Number(parts.hour), weekday: parts.weekday as Time['weekday'] };
    }
    return { unix: toSeconds(now), hour: last.hour, weekday: last.weekday };
  };
}
