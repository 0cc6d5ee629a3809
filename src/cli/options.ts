import { readFileSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import { ZonegateError } from '../errors.js';
import { DAY, HOUR, MINUTE, SECOND, toSeconds } from '../time.js';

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

/** A file that the user named, as text. `-` is standard input. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? 0 : file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8 text. Save it as UTF-8' : message;
    throw new ZonegateError('invalid_file', `Cannot read ${file}: ${why}`);
  }
}

/** A path with its query string. Absent values are left out. */
export function withQuery(path: string, query: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
