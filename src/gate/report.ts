import type { Events } from '../origins/events.js';
import type { Event } from '../schema/event.js';
import { ZonegateError } from '../util/errors.js';
import type { Openings } from './openings.js';

/**
 * Gives the event's id once every later check will see it.
 *
 * @param usualSession That of the check which carries the event.
 */
export async function reportEvent(
  { events, openings }: { events: Events; openings: Pick<Openings, 'open'> },
  agent: string,
  event: Event,
  usualSession?: string,
): Promise<string> {
  const { session = usualSession, parent, subject, limits, role } = event;
  if (session === undefined) throw new ZonegateError('invalid_request', 'session: an event needs one');
  await openings.open(agent, { session, parent, subject, limits, role });
  return events.report({ agent, session }, event);
}
