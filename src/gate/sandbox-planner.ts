import { GrantCaches } from '../grants/cache.js';
import { EMPTY_CHAIN, headOf } from '../log/chain.js';
import { stateOf } from '../origins/session-state.js';
import { newestPolicyVersion } from '../policy/versions.js';
import type { CheckRequest } from '../schema/check.js';
import { CONNECTS, type SandboxPlan } from '../schema/sandbox.js';
import { ZonegateError } from '../util/errors.js';
import { Batches } from './batches.js';
import type { ComingWrites } from './coming-writes.js';
import type { GateParts } from './parts.js';
import { planOf } from './sandbox-plan.js';

type PlanRequest = Pick<CheckRequest, 'session' | 'tool'>;

/** Tells a sandbox what its commands may touch. */
export class SandboxPlanner {
  // These are not the gate's, since a batch of checks needs its cache to stand still.
  readonly #grantCaches = new GrantCaches();
  readonly #plans = new Batches<PlanRequest, SandboxPlan>((agent, requests) => this.#plan(agent, requests));

  constructor(
    private readonly parts: GateParts,
    private readonly comingWrites: ComingWrites,
  ) {}

  async planFor(agent: string, { session, tool }: PlanRequest): Promise<SandboxPlan> {
    const { rows } = await this.parts.lineages.read({ agent, session });
    if ([...rows.values()].some((row) => stateOf(row).limits?.some(({ rules }) => rules)))
      throw new ZonegateError(
        'forbidden',
        `The session "${session}" is limited to some targets, which a sandbox cannot enforce`,
      );
    return this.#plans.add(agent, { session, tool });
  }

  async #plan(agent: string, requests: PlanRequest[]): Promise<SandboxPlan[]> {
    const { store, policies, clock } = this.parts;
    const now = clock();
    const grants = this.#grantCaches.of(agent);
    const [[head = EMPTY_CHAIN], changes, [newest]] = await store.read([
      headOf({ agent }),
      grants.changes(now),
      newestPolicyVersion({}),
    ]);
    grants.apply(changes, head.seq);
    if (newest && newest.version > policies.current.version) await policies.follow(newest.version);
    const { mode, observe } = policies.current.config;
    return requests.map(({ session, tool }) => {
      const indexes = grants.indexesFor(tool, undefined, [session]);
      const rules = indexes.flatMap((index) => index.lastingPathRules(now));
      const urls = grants.indexesFor(tool + CONNECTS, undefined, [session]).flatMap((index) => index.urlsInForce(now));
      const plan = planOf(rules, policies.current);
      const tied = new Set(indexes.flatMap((index) => index.projects(now)));
      return {
        ...plan,
        projects: plan.write.filter((folder) => tied.has(folder)),
        urls,
        observed: mode === 'observe' || observe.agents.includes(agent),
        coming: this.comingWrites.of(agent),
      };
    });
  }
}
