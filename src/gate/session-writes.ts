import { noteTools, stateOf } from '../origins/session-state.js';
import { requireVersions, saveState } from '../origins/sessions.js';
import type { PolicyInput } from '../schema/policy-input.js';
import type { Query } from '../store/query.js';
import type { Call } from './call.js';
import { type Facts, viewOf } from './load.js';
/** By session: the tools that a batch is the first to let run there. */
export type NewTools = Map<string, string[]>;

/** What a call's session and its parents have done, with the earlier calls of its batch. */
export function historyOf(facts: Facts, call: Call, newTools: NewTools): PolicyInput['session'] {
  const history = viewOf(facts, call).facts;
  const added = call.lineage.flatMap((session) => newTools.get(session) ?? []);
  return added.length > 0 ? { ...history, tools: [...new Set([...history.tools, ...added])] } : history;
}

export function noteToolRun(facts: Facts, call: Call, newTools: NewTools): void {
  const { session, tool } = call.request;
  const [own] = viewOf(facts, call).states;
  const added = newTools.get(session) ?? [];
  if (!own?.tools?.includes(tool) && !added.includes(tool)) newTools.set(session, [...added, tool]);
}

/** Stores the new tools. The last write is a `Conflict` if a session of `calls` has had an event since it was read. */
export function sessionGuards({ agent, sessions }: Facts, calls: Call[], newTools: NewTools): Query[] {
  const writes = Array.from(newTools, ([session, tools]) => {
    const state = stateOf(sessions.get(session));
    noteTools(state, tools);
    return saveState({ agent, session }, sessions.get(session), state);
  });
  const names = [...new Set(calls.flatMap(({ lineage }) => lineage))].filter((name) => !newTools.has(name));
  const total = names.reduce((sum, name) => sum + (sessions.get(name)?.version ?? 0), 0);
  return names.length > 0 ? [...writes, requireVersions({ agent, names, total })] : writes;
}
