import { DEFAULT_AGENT } from '../schema/name.js';
import type { Caller } from '../schema/token.js';
import { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';

/** The agents whose data a request may see: the one that it names, or else all of the caller's. */
export function visibleAgents({ agent, agents = [] }: Caller, named?: string): Agents {
  const own = agent === undefined ? Agents.matching(agents) : Agents.only(agent);
  if (named === undefined) return own;
  if (own.has(named)) return Agents.only(named);
  throw new ZonegateError('forbidden', `This token is for the ${own.single ? 'agent' : 'agents'} ${own}`);
}

/** The one agent that a request acts on. */
export function actingAgent(caller: Caller, named?: string): string {
  const agent = named ?? caller.agent ?? DEFAULT_AGENT;
  if (agent !== caller.agent) visibleAgents(caller, agent);
  return agent;
}

/** A request's filter, with the agents that it may find in place of the one that it asked for. */
export type Visible<Filter> = Omit<Filter, 'agent'> & { agents: Agents };

export function visibleTo<Filter extends { agent?: string | undefined }>(
  caller: Caller,
  { agent, ...rest }: Filter,
): Visible<Filter> {
  return { ...rest, agents: visibleAgents(caller, agent) };
}
