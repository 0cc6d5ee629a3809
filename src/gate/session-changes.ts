import { isDeepStrictEqual } from 'node:util';
import { noteRole, noteShown, noteTools, placeName, type SessionState, spendUse } from '../origins/session-state.js';
import { requireVersions, saveState } from '../origins/sessions.js';
import type { Query } from '../store/query.js';
import { entryOf } from '../util/maps.js';
import type { Call } from './call.js';
import { type Facts, viewOf } from './load.js';

/** What a batch changes in its sessions, so that each call sees what those before it did. */
export class SessionChanges {
  readonly #changed = new Map<string, SessionState>();

  constructor(private readonly facts: Facts) {}

  /** The states of a call's session and its parents. */
  statesOf(call: Call): SessionState[] {
    const { states } = viewOf(this.facts, call);
    return this.#changed.size === 0 ? states : states.map((state, at) => this.#changed.get(nameAt(call, at)) ?? state);
  }

  noteFacts(call: Call): void {
    const { facts } = call.request;
    if (facts && !isDeepStrictEqual(facts, this.statesOf(call)[0]?.facts)) this.#edit(call, 0).facts = facts;
  }

  /** @param spends It runs for the first time, and so takes a use from each limit. */
  note(call: Call, runs: boolean, spends: boolean): void {
    const states = this.statesOf(call);
    const edit = (at: number): SessionState => this.#edit(call, at);
    const { role, request } = call;
    if (!states[0]?.roles?.includes(role)) noteRole(edit(0), role);
    if (runs && !states[0]?.tools?.includes(request.tool)) noteTools(edit(0), [request.tool]);
    // What a child reads can reach its parents.
    for (const { target } of call.targets) {
      if (!runs || !target.shows) continue;
      const place = placeName(target);
      for (const [at, { shown }] of states.entries()) if (!shown?.includes(place)) noteShown(edit(at), place);
    }
    if (!spends) return;
    for (const [at, { limits }] of states.entries()) if (limits?.some(({ usesLeft }) => usesLeft)) spendUse(edit(at));
  }

  /** They are a `Conflict` if a session that changed, or one of the `running` calls', has had an event since it was read. */
  writes(running: Call[]): Query[] {
    const { agent, sessions } = this.facts;
    const writes = Array.from(this.#changed, ([session, state]) =>
      saveState({ agent, session }, sessions.get(session), state),
    );
    const names = [...new Set(running.flatMap(({ lineage }) => lineage.names))].filter(
      (name) => !this.#changed.has(name),
    );
    const total = names.reduce((sum, name) => sum + (sessions.get(name)?.version ?? 0), 0);
    return names.length > 0 ? [...writes, requireVersions({ agent, names, total })] : writes;
  }

  #edit(call: Call, at: number): SessionState {
    return entryOf(this.#changed, nameAt(call, at), () => structuredClone(viewOf(this.facts, call).states[at] ?? {}));
  }
}

const nameAt = ({ lineage }: Call, at: number): string => lineage.names[at] ?? '';
