import { isDeepStrictEqual } from 'node:util';
import { badToken } from '../auth/tokens.js';
import { GrantCaches } from '../grants/cache.js';
import { whyClosed } from '../origins/lineages.js';
import type { Policy } from '../policy/policy.js';
import type { Answer, CheckRequest } from '../schema/check.js';
import type { Event } from '../schema/event.js';
import { retryOnConflict } from '../store/store.js';
import { snapshotOf } from '../targets/kinds/file-system.js';
import { isDeeperThan, isLongerThan } from '../util/json.js';
import { limits } from '../util/limits.js';
import { Batches } from './batches.js';
import { type Call, placeCall, type ReadArguments, readArguments } from './call.js';
import type { ComingWrites } from './coming-writes.js';
import { commit } from './commit.js';
import { decide } from './decide.js';
import { groupEvidenceOf, loadFacts } from './load.js';
import type { GateParts } from './parts.js';
import { reportEvent } from './report.js';
import { SlowRule } from './worker/slow-rules.js';

/** A large call was read by a policy or by groups that have changed since. */
class ReadAgain extends Error {
  constructor(readonly groups: Call['groups']) {
    super();
  }
}

/** What nests too deep cannot be sent to a thread, and is not read anyway. */
function isLarge(value: unknown): boolean {
  return isLongerThan(value, limits.mainThreadChars) && !isDeeperThan(value, limits.argumentDepth);
}

/** An answer that is held back does not hold up its batch. */
type Settled = Answer | Promise<Answer>;

/** Answers whether a tool call may run. */
export class Gate {
  readonly #grantCaches = new GrantCaches();
  readonly #batches = new Batches<CheckRequest, Settled>((agent, requests) =>
    retryOnConflict(() => this.#settle(agent, requests)),
  );
  /** The large calls, which the worker has read, and by which policy. */
  readonly #readAside = new WeakMap<CheckRequest, { policy: Policy; read: ReadArguments }>();

  constructor(
    private readonly parts: GateParts,
    private readonly comingWrites: ComingWrites,
  ) {}

  /** Resolves only once the decision is on record. If it rejects, the tool must not run. */
  async check(request: CheckRequest): Promise<Answer> {
    const { agent, session, parent, subject, limits, token, events } = request;
    if (parent || subject || limits) await this.parts.openings.open(agent, { session, parent, subject, limits }, token);
    for (const event of events ?? []) await this.report(agent, event, { session, token });
    try {
      return await this.#enqueue(request);
    } catch (error) {
      if (!(error instanceof SlowRule)) throw error;
      return this.parts.slowRules.inTurn(request, () => this.#enqueue(request));
    }
  }

  /** @param check The one which carries the event. */
  report(agent: string, event: Event, check?: Partial<CheckRequest>): Promise<string> {
    return isLarge(event)
      ? this.parts.largeRequests.report(agent, Buffer.from(JSON.stringify(event)), check)
      : reportEvent(this.parts, agent, event, check?.session);
  }

  /** @param again Why a large call must be read once more. */
  async #enqueue(request: CheckRequest, again?: ReadAgain): Promise<Answer> {
    if (again || (!this.#readAside.has(request) && isLarge(request.args))) {
      const policy = this.parts.policies.current;
      const read = await this.parts.largeRequests.readArguments(request, policy, again?.groups);
      this.#readAside.set(request, { policy, read });
    }
    try {
      return await this.#batches.add(request.agent, request);
    } catch (error) {
      if (error instanceof ReadAgain) return this.#enqueue(request, error);
      throw error;
    }
  }

  /** One read, a pure decision, and one write that holds only if nothing changed in between. */
  async #settle(agent: string, requests: CheckRequest[], groups: Call['groups'][] = []): Promise<(Settled | Error)[]> {
    if (requests.length === 0) return [];
    const { store, lineages, policies, slowRules, clock, retention } = this.parts;
    const policy = policies.current;
    const files = snapshotOf(this.parts.files);
    const calls = requests.map((request, index): Call => {
      const read = this.#readAside.get(request)?.read ?? readArguments(request, policy, files, groups[index]);
      return placeCall(read, request, lineages.known(request));
    });
    const grantCache = this.#grantCaches.of(agent);
    const facts = await loadFacts({ store, files, retention }, agent, grantCache, calls, clock());

    // The calls were read by what this process knew. The store may know a newer policy, another parent, or who is on a thread.
    if (facts.policyVersion > policy.version) await policies.follow(facts.policyVersion);
    const stored = calls.map((call) => groupEvidenceOf(call, facts));
    const hasGroups = (call: Call, index: number): boolean => isDeepStrictEqual(call.groups, stored[index]);
    const isCurrent =
      calls.filter(({ lineage }) => !lineages.confirm(agent, lineage, facts.sessions)).length === 0 &&
      policies.current === policy &&
      calls.every((call, index) => hasGroups(call, index) || this.#readAside.has(call.request));
    if (!isCurrent) return this.#settle(agent, requests, stored);

    const errors = calls.map((call, index) => {
      if (facts.revokedTokens.has(call.request.token ?? '')) return badToken('was revoked');
      const aside = this.#readAside.get(call.request);
      const isStale = aside && (aside.policy !== policy || !hasGroups(call, index));
      return isStale ? new ReadAgain(stored[index]) : whyClosed(call.lineage, facts.sessions);
    });
    if (errors.some(Boolean)) return this.#settleRest(agent, requests, errors);

    const { result: batch, slow } = slowRules.batch(policy, requests, (evaluate) =>
      decide(calls, facts, policy, evaluate),
    );
    if (slow.size > 0)
      return this.#settleRest(
        agent,
        requests,
        requests.map((request) => slow.get(request)),
      );
    const answers = await commit(this.parts, facts, batch, policy.revision);
    return batch.decisions.map((decided, index) => {
      const answer = answers[index] as Answer;
      return this.comingWrites.announce(decided)?.then(() => answer) ?? answer;
    });
  }

  /** Settles the requests that have no error, as if the others had not come. */
  async #settleRest(
    agent: string,
    requests: CheckRequest[],
    errors: (Error | undefined)[],
  ): Promise<(Settled | Error)[]> {
    const answers = await this.#settle(
      agent,
      requests.filter((_, index) => !errors[index]),
    );
    return errors.map((error) => error ?? (answers.shift() as Settled | Error));
  }
}
