import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { badToken, revokedAmong } from '../auth/tokens.js';
import { canonicalRules, compileRule } from '../grants/rules.js';
import type { AuditLog, Change } from '../log/audit-log.js';
import type { Lineages } from '../origins/lineages.js';
import { type Limit, noteRole, type SessionState, stateOf } from '../origins/session-state.js';
import { savePlace, saveState } from '../origins/sessions.js';
import type { Opening, SessionLimits } from '../schema/session.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { redact } from '../targets/redact/redact.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { canonicalJson, type JsonObject } from '../util/json.js';
import { limits } from '../util/limits.js';

interface Parts {
  store: Store;
  audit: AuditLog;
  lineages: Lineages;
  files: FileSystem;
}

const refusal = (why: string): ZonegateError => new ZonegateError('session_refused', why);

/** Stores what a host says about a session: its parent, subject, limits, roles and facts. */
export class Openings {
  // Hosts say the same with every request, and what is stored stays.
  readonly #stored = new LRUCache<string, true>({ max: 20_000 });

  constructor(private readonly parts: Parts) {}

  /** @param token The caller's, which must not have been revoked. */
  async open(agent: string, opening: Opening, token = ''): Promise<void> {
    const { session, parent, subject, limits, role, facts } = opening;
    if (!(parent || subject || limits || role || facts)) return;
    const key = sha256(JSON.stringify([agent, session, parent, subject, limits, role]));
    if (!facts && this.#stored.has(key)) return;
    await this.parts.audit.record(agent, async () => {
      if ((await this.parts.store.all(revokedAmong({ ids: [token] }))).length > 0) throw badToken('was revoked');
      return this.#changeFor(agent, opening);
    });
    this.#stored.set(key, true);
  }

  async #changeFor(agent: string, opening: Opening): Promise<Change | undefined> {
    const { store, lineages } = this.parts;
    const { session, role, facts } = opening;
    const row = (await lineages.read({ agent, session })).rows.get(session);
    const state = stateOf(row);
    const writes: Query[] = [];

    if (opening.parent && row?.parent && opening.parent !== row.parent)
      throw refusal(`The session "${session}" has another parent. Give each sub-agent's session a name of its own`);
    const parent = row?.parent ?? (opening.parent === session ? null : opening.parent) ?? null;
    let subject = opening.subject ?? row?.subject ?? '';
    if (parent) {
      const above = (await lineages.read({ agent, session: parent })).rows.get(parent);
      const aboveState = stateOf(above);
      // A child may well make its first request before its parent does.
      const bindsParent = subject !== '' && !above?.subject && !above?.parent && !isInUse(aboveState);
      if (subject && !bindsParent && subject !== above?.subject)
        throw refusal(`The session "${session}" cannot have another subject than its parent "${parent}"`);
      subject ||= above?.subject ?? '';
      if (!aboveState.hasChildren)
        writes.push(saveState({ agent, session: parent }, above, { ...aboveState, hasChildren: true }));
      if (bindsParent) writes.push(savePlace({ agent, name: parent, parent: null, subject }));
    }
    if (subject !== (row?.subject ?? '') && (row?.subject || isInUse(state)))
      throw refusal(
        `The session "${session}" is in use ${row?.subject ? 'for another' : 'with no'} subject. Start a new one`,
      );

    if (role) noteRole(state, role);
    if (facts) state.facts = facts;
    if (opening.limits) this.#narrow(state, opening.limits);
    const isMoved = parent !== (row?.parent ?? null) || subject !== (row?.subject ?? '');
    if (!isMoved && isDeepStrictEqual(state, stateOf(row))) return undefined;
    writes.push(saveState({ agent, session }, row, state), savePlace({ agent, name: session, parent, subject }));
    // Each decision and note tells its role, so a role alone needs no record.
    if (!isMoved && !facts && !opening.limits) return void (await store.write(writes));
    const fields = { ...opening, subject: subject || undefined, facts: facts && redact(facts) };
    return { type: 'session_opened', fields, writes };
  }

  #narrow(state: SessionState, given: SessionLimits): void {
    const id = sha256(canonicalJson(given as JsonObject)).slice(0, 16);
    const { limits: earlier = [] } = state;
    if (earlier.some((limit) => limit.id === id)) return;
    if (earlier.length >= limits.limitsPerSession)
      throw refusal(`A session can be narrowed at most ${limits.limitsPerSession} times`);
    const rules = given.allow && canonicalRules(given.allow, { files: this.parts.files }, 'invalid_request');
    const limit: Limit = {
      id,
      tools: given.tools,
      rules: rules?.map((rule) => compileRule(rule).rule),
      usesLeft: given.uses,
    };
    state.limits = [...earlier, limit];
  }
}

/** What it has been told or has read is then stored where no subject's sessions would find it. */
function isInUse({ roles, limits, facts, ...history }: SessionState): boolean {
  return Object.keys(history).length > 0;
}
