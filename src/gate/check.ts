import { LRUCache } from 'lru-cache';
import type { AuditLog } from '../audit/log.js';
import { GrantBook } from '../grants/book.js';
import { entryOf } from '../maps.js';
import type { ActivePolicy } from '../policy/active.js';
import type { Events } from '../provenance/events.js';
import type { Sessions } from '../provenance/sessions.js';
import { retryOnConflict, type Store } from '../store/store.js';
import { type FileSystem, snapshotOf } from '../targets/file-system.js';
import { type Clock, HOUR } from '../time.js';
import { badToken } from '../tokens/tokens.js';
import { Batches } from './batches.js';
import { readCall, type Waiting } from './call.js';
import { commit } from './commit.js';
import { decide } from './decide.js';
import { loadFacts } from './load.js';
import type { Answer, CheckRequest } from './request.js';

export interface GateParts {
  store: Store;
  audit: AuditLog;
  events: Events;
  sessions: Sessions;
  policies: ActivePolicy;
  files: FileSystem;
  clock: Clock;
}

/** Answers whether a tool call may run. */
export class Gate {
  // A book is read afresh now and then, to shed the grants that have ended.
  readonly #books = new LRUCache<string, GrantBook>({ max: 2000, ttl: 6 * HOUR });
  readonly #batches = new Batches<Waiting, Answer>((agent, waiting) =>
    retryOnConflict(() => this.#settle(agent, waiting)),
  );

  constructor(private readonly parts: GateParts) {}

  /** Resolves only once the decision is on record. If it rejects, the tool must not run. */
  async check(request: CheckRequest): Promise<Answer> {
    const { events, sessions } = this.parts;
    const { agent, session, cwd, parent, fromModel } = request;
    const scopes = await sessions.scopesOf(
      request,
      fromModel ? {} : { cwd: cwd ?? undefined, parent: parent ?? undefined },
    );
    for (const event of request.events ?? []) await events.report({ agent, session: event.session ?? session }, event);
    return this.#batches.add(agent, { request, scopes });
  }

  /** One read, a pure decision, and one write that holds only if nothing changed in between. */
  async #settle(agent: string, waiting: Waiting[]): Promise<(Answer | Error)[]> {
    const { store, audit, policies, clock } = this.parts;
    const policy = policies.current;
    const files = snapshotOf(this.parts.files);
    const calls = waiting.map((check) => readCall(check, policy.declarations, files));

    const book = entryOf<string, GrantBook>(this.#books, agent, () => new GrantBook(agent));
    const facts = await loadFacts(store, agent, book, calls, clock());
    if (facts.policyVersion > policy.version) await policies.follow(facts.policyVersion);
    if (policies.current !== policy) return this.#settle(agent, waiting);

    const admitted = calls.filter(({ request }) => !facts.revokedTokens.has(request.token ?? ''));
    const draft = policy.engine.batch((evaluate) => decide(admitted, facts, policy, evaluate));
    const answers = await commit(audit, facts, draft, policy.revision);
    return calls.map((call) => answers[admitted.indexOf(call)] ?? badToken('was revoked'));
  }
}
