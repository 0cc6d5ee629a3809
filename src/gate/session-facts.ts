import type { SessionRow } from '../origins/sessions.js';
import type { CheckRequest } from '../schema/check.js';

/** By session: the first parent that a batch names. Checks with a role token are left out, since the model may have made them. */
export function statedParents(requests: CheckRequest[]): Map<string, string> {
  const parents = new Map<string, string>();
  for (const { session, parent, fromModel } of requests) {
    if (parent && !fromModel && !parents.has(session)) parents.set(session, parent);
  }
  return parents;
}

/** Adds to `sessions` the cwds and parents that a batch is the first to state, and gives the rows that changed. */
export function addStatedFacts(sessions: Map<string, SessionRow>, requests: CheckRequest[]): SessionRow[] {
  const changed = new Map<string, SessionRow>();
  for (const { session: name, cwd, parent, fromModel } of requests) {
    const known = sessions.get(name);
    if (fromModel || ((!cwd || known?.cwd) && (!parent || known?.parent))) continue;
    const row = {
      state: '',
      version: 0,
      ...known,
      name,
      cwd: known?.cwd ?? cwd ?? null,
      parent: known?.parent ?? parent ?? null,
    };
    sessions.set(name, row);
    changed.set(name, row);
  }
  return [...changed.values()];
}
