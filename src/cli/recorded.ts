import type { Decision } from '../audit/decision.js';
import { toIso } from '../time.js';
import { withQuery } from './options.js';
import type { Sidecar } from './sidecar.js';

export interface RecordedFilter {
  /** How far back, in milliseconds. */
  since: number;
  agent?: string | undefined;
  session?: string | undefined;
  tool?: string | undefined;
}

/** Every recorded decision that fits, a page at a time and newest first. */
export async function* recordedDecisions(sidecar: Sidecar, filter: RecordedFilter): AsyncGenerator<Decision[]> {
  const query = { ...filter, since: toIso(Math.max(0, Date.now() - filter.since)), limit: 500 };
  let before: string | undefined;
  do {
    const page: { decisions: Decision[]; next?: string } = await sidecar.get(
      withQuery('/v1/decisions', { ...query, before }),
    );
    yield page.decisions;
    before = page.next;
  } while (before);
}
