import { LRUCache } from 'lru-cache';
import type { AuditLog } from '../audit/log.js';
import { GrantBook } from '../grants/book.js';
import { entryOf } from '../maps.js';
import type { ActivePolicy } from '../policy/active.js';
import type { Seal } from '../privacy/seal.js';
import type { Events } from '../provenance/events.js';
import { isSameLineage, type Sessions } from '../provenance/sessions.js';
import { retryOnConflict, type Store } from '../store/store.js';
import { type FileSystem, snapshotOf } from '../targets/file-system.js';
import { type Clock, HOUR } from '../time.js';
import { badToken } from '../tokens/tokens.js';
import { Batches } from './batches.js';
import { readCall } from './call.js';
import { commit } from './commit.js';
import { decide } from './decide.js';
import { loadFacts } from './load.js';
import type { Answer, CheckRequest } from './request.js';
import { statedParents } from './session-facts.js';

export interface GateParts {
  store: Store;
  audit: AuditLog;
  events: Events;
  sessions: Sessions;
  policies: ActivePolicy;
  seal: Seal;
  files: FileSystem;
  clock: Clock;
}

/** Answers whether a tool call may run. */
export class Gate {
  // A book is read afresh now and then, to shed the grants that have ended.
  readonly #books = new LRUCache<string, GrantBook>({ max: 2000, ttl: 6 * HOUR });
  readonly #batches = new Batches<CheckRequest, Answer>((agent, requests) =>
    retryOnConflict(() => this.#settle(agent, requests)),
  );

  constructor(private readonly parts: GateParts) {}

  /** Resolves only once the decision is on record. If it rejects, the tool must not run. */
  async check(request: CheckRequest): Promise<Answer> {
    const { agent, session, events } = request;
    for (const event of events ?? [])
      await this.parts.events.report({ agent, session: event.session ?? session }, event);
    return this.#batches.add(agent, request);
  }

  /** One read, a pure decision, and one write that holds only if nothing changed in between. */
  async #settle(agent: string, requests: CheckRequest[]): Promise<(Answer | Error)[]> {
    if (requests.length === 0) return [];
    const { store, sessions, policies, clock } = this.parts;
    const policy = policies.current;
    const files = snapshotOf(this.parts.files);
    const stated = statedParents(requests);
    const calls = requests.map((request) =>
      readCall(request, sessions.knownLineage(request, stated), policy.declarations, files),
    );
    const book = entryOf<string, GrantBook>(this.#books, agent, () => new GrantBook(agent));
    const facts = await loadFacts({ store, sessions, files }, agent, book, calls, clock());

    const admitted = requests.filter(({ token = '' }) => !facts.revokedTokens.has(token));
    if (admitted.length < requests.length) {
      const answers = await this.#settle(agent, admitted);
      return requests.map((request) => answers[admitted.indexOf(request)] ?? badToken('was revoked'));
    }

    // The calls were read by what this process knew. The store may know a newer policy, or another parent.
    if (facts.policyVersion > policy.version) await policies.follow(facts.policyVersion);
    const isCurrent =
      policies.current === policy &&
      calls.every(({ request, lineage }) => isSameLineage(lineage, sessions.knownLineage(request, stated)));
    if (!isCurrent) return this.#settle(agent, requests);

    const draft = policy.engine.batch((evaluate) => decide(calls, facts, policy, evaluate));
    return commit(this.parts, facts, draft, policy.revision);
  }
}
