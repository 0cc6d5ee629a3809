import { DEFAULT_AGENT } from '../schema/name.js';
import type { Caller } from '../schema/token.js';
import { ZonegateError } from '../util/errors.js';

/** The agent whose data a request may see, or nothing for all of them. */
export function visibleAgent({ agent: own }: Caller, named?: string): string | undefined {
  if (own !== undefined && named !== undefined && named !== own) {
    throw new ZonegateError('forbidden', `This token is for the agent "${own}"`);
  }
  return own ?? named;
}

/** The one agent that a request acts on. */
export function actingAgent(caller: Caller, named?: string): string {
  return visibleAgent(caller, named) ?? DEFAULT_AGENT;
}

/** A filter that finds only what the caller may see. */
export function visibleTo<Filter extends { agent?: string | undefined }>(caller: Caller, filter: Filter): Filter {
  return { ...filter, agent: visibleAgent(caller, filter.agent) };
}
