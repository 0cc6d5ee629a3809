import { InvalidArgumentError, Option } from 'commander';
import { DAY, HOUR, MINUTE, SECOND, toSeconds } from '../util/time.js';

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, y: 365 * DAY };

/** `8h` in milliseconds. */
export function duration(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}(?:\.\d+)?) ?([a-z])$/.exec(text.trim().toLowerCase()) ?? [];
  const milliseconds = Math.round(Number(amount) * (UNITS[unit] ?? Number.NaN));
  if (milliseconds > 0) return milliseconds;
  throw new InvalidArgumentError('Give a number and a unit, such as 90s, 30m, 8h, 7d, 2w or 1y.');
}

/** The `exp` claim of something that lasts `milliseconds` from now. */
export function expiryIn(milliseconds: number): number {
  return toSeconds(Date.now() + milliseconds + SECOND - 1);
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}.`,
    );
  };
}

/** For an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const jsonOption = (): Option => new Option('--json', 'print JSON');
export const agentOption = (): Option => new Option('--agent <name>', 'the agent').default('default');

/** A path with its query string. Absent values are left out. */
export function withQuery(path: string, query: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)] as [string, string]))}`;
}

/** The values of a repeated option, each of which may hold several with commas between them. */
export function listOf(values: string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(',')).map((value) => value.trim());
}
