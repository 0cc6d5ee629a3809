import { statSync, writeFileSync } from 'node:fs';
import { CHECK_IN_INTERVAL } from '../../connection.js';
import type { HookEvent } from './host.js';

/** Unlike later check-ins this one fails loudly, so that the user hears at once of a stopped sidecar. */
export async function checkInAtStart({ guard, session }: HookEvent): Promise<undefined> {
  await session.connection.send('POST', '/v1/guards', { guard, stage: 'start' });
}

export async function checkInAtCall({ guard, session, connectionFile }: HookEvent): Promise<void> {
  if (connectionFile !== undefined && isDue(`${connectionFile}.checked-in`))
    await session.connection.checkIn(guard, 'call');
}

/** Each run is a new process, so a file's time stands for the last check-in. */
function isDue(stamp: string): boolean {
  try {
    if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < CHECK_IN_INTERVAL) return false;
    writeFileSync(stamp, '');
  } catch {
    // A read-only folder costs only a request more.
  }
  return true;
}
