import type { CallProgress } from '../origins/calls.js';
import { MINUTE } from '../util/time.js';

/** How long a check can be repeated for nothing, unless the call's result comes first. */
export const REPEAT_WINDOW = 10 * MINUTE;

/** Whether a check repeats `earlier`, the last one under the same call id. */
export function repeats(earlier: CallProgress | undefined, hash: string, now: number): earlier is CallProgress {
  return earlier?.hash === hash && earlier.state === 'allowed' && earlier.at > now - REPEAT_WINDOW;
}

/** The grants of which a call has spent a use. */
export function spentUsesOf({ paid }: CallProgress): string[] {
  return paid === '' ? [] : paid.split(' ');
}

/** What is known of a call id once one more call has been checked under it. */
export function advance(
  earlier: CallProgress | undefined,
  next: Pick<CallProgress, 'hash' | 'state' | 'at' | 'paid'>,
): CallProgress {
  const starts = Number(next.state !== 'refused');
  const { hash, state, at, paid } = next;
  if (!earlier?.running) return { hash, state, at, paid, running: starts, shared: 0 };
  return {
    hash,
    state,
    at,
    paid,
    running: earlier.running + starts,
    shared: earlier.hash === hash ? earlier.shared : 1,
  };
}
