/** Milliseconds since the epoch. Scenarios bring their own. */
export type Clock = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toSeconds(milliseconds: number): number {
  return Math.floor(milliseconds / SECOND);
}

export function toIso(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function optionalIso(milliseconds: number | null): string | undefined {
  return milliseconds === null ? undefined : toIso(milliseconds);
}

/** The expiry of what never expires. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

export function hourOf(time: number): number {
  return Math.floor(time / HOUR);
}
