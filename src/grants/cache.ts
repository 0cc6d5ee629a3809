import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { DEPLOYMENT } from '../log/chain.js';
import type { GrantClaims } from '../schema/grant.js';
import { connectingTool } from '../schema/sandbox.js';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { entryOf } from '../util/maps.js';
import { DAY, HOUR, SECOND } from '../util/time.js';
import { type CachedGrant, EquivalentGrants } from './equivalent-grants.js';
import { isInGroup } from './groups.js';
import { KnownParties } from './known-parties.js';
import { RuleIndex } from './rule-index.js';
import { compileRule } from './rules.js';
import { namesTool } from './tool-names.js';

export interface GrantChange extends Pick<Tables['grants'], 'id' | 'agent' | 'spent' | 'live_until' | 'changed'> {
  /** Null for a group's grant that is of no use to this agent. It only moves the cache on, so that it is read once. */
  claims: string | null;
}

export interface CachedApproval extends CachedGrant {
  untrusted: boolean;
}

const changedSince = statement(
  (db, p: { agent: string; seq: number; liveAt: number; groupChanges: number; renewableAt: number }) => {
    const rows = db.selectFrom('grants').select(['id', 'agent', 'spent', 'live_until', 'changed']);
    const claimsIfOfUse = sql<
      string | null
    >`case when live_until > ${p.renewableAt} and ${isInGroup(p.agent)} then claims end`;
    return rows
      .select(claimsIfOfUse.as('claims'))
      .where('agent', '=', sql.lit(DEPLOYMENT))
      .where('changed', '>', p.groupChanges)
      .unionAll(
        rows
          .select('claims')
          .where('agent', '=', p.agent)
          .where('changed', '>', p.seq)
          .where('live_until', '>', p.liveAt),
      )
      .orderBy('changed');
  },
);

/** How long a refusal may still point to a grant that has expired. */
const RENEWABLE_FOR = 14 * DAY;

/** The empty name stands for any session. */
type IndexesBySession = Map<string, RuleIndex>;

/** One agent's grants in memory, with those of its groups. Each check's read brings it up to date. */
export class GrantCache {
  readonly knownParties = new KnownParties();
  #seq = 0;
  #groupChanges = 0;
  readonly #byId = new Map<string, CachedGrant>();
  readonly #byTool = new Map<string, IndexesBySession>();
  readonly #byGlob = new Map<string, IndexesBySession>();
  readonly #approvals = new Map<string, EquivalentGrants<CachedApproval>>();

  constructor(private readonly agent: string) {}

  changes(now: number): Query<GrantChange> {
    // The first read skips grants that ended long ago. Later reads need them, to end the cached copies.
    const renewableAt = now - RENEWABLE_FOR;
    const liveAt = this.#seq === 0 ? renewableAt : -1;
    return changedSince({ agent: this.agent, seq: this.#seq, liveAt, groupChanges: this.#groupChanges, renewableAt });
  }

  /** @param seq The head of the agent's chain in the snapshot that `changes` came from. */
  apply(changes: GrantChange[], seq: number): void {
    for (const { id, agent, claims, spent, live_until: liveUntil, changed } of changes) {
      const isShared = agent === DEPLOYMENT;
      if (isShared) this.#groupChanges = changed;
      const cached = this.#byId.get(id);
      if (cached) Object.assign(cached, { spent, liveUntil });
      else if (claims !== null) this.#add(JSON.parse(claims), { id, spent, liveUntil, isShared });
    }
    this.#seq = seq;
  }

  find(id: string): CachedGrant | undefined {
    return this.#byId.get(id);
  }

  indexesFor(tool: string, pack: string | undefined, sessions: string[]): RuleIndex[] {
    const connecting = connectingTool(tool);
    const named = [this.#byTool.get(tool), connecting === undefined ? undefined : this.#byTool.get(connecting)];
    for (const [glob, indexes] of this.#byGlob) if (namesTool(glob, tool, pack)) named.push(indexes);
    return named
      .flatMap((indexes) => [indexes?.get(''), ...sessions.map((session) => indexes?.get(session))])
      .filter((ruleIndex) => ruleIndex !== undefined);
  }

  /** The approvals of a call that do, and that do not, lift `untrusted_origin`. */
  approvalsOf(callHash: string): EquivalentGrants<CachedApproval>[] {
    if (this.#approvals.size === 0) return [];
    return [true, false].flatMap((untrusted) => this.#approvals.get(`${untrusted} ${callHash}`) ?? []);
  }

  #add(
    { tools, allow, session = '', uses, unattended = false, approves, exp }: GrantClaims,
    state: Omit<CachedGrant, 'uses' | 'unattended' | 'expiresAt'>,
  ): void {
    const grant = {
      ...state,
      uses,
      unattended,
      expiresAt: exp * SECOND,
      renewableAt: session ? undefined : exp * SECOND,
      untrusted: approves?.untrusted ?? false,
    };
    this.#byId.set(grant.id, grant);
    if (approves) {
      entryOf(
        this.#approvals,
        `${approves.untrusted} ${approves.call}`,
        () => new EquivalentGrants<CachedApproval>(),
      ).add(grant);
      return;
    }
    const patterns = allow.map(compileRule);
    this.knownParties.add(grant, session, patterns);
    for (const tool of tools) entryOf(this.#indexesOf(tool), session, () => new RuleIndex()).add(grant, patterns);
  }

  #indexesOf(tool: string): IndexesBySession {
    return entryOf(tool.includes('*') ? this.#byGlob : this.#byTool, tool, () => new Map());
  }
}

/** Each agent's cache. It is rebuilt now and then, to drop the grants that have ended. */
export class GrantCaches {
  readonly #byAgent = new LRUCache<string, GrantCache>({ max: 2000, ttl: 6 * HOUR });

  of(agent: string): GrantCache {
    return entryOf<string, GrantCache>(this.#byAgent, agent, () => new GrantCache(agent));
  }
}
