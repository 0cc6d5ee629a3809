import type { BirpcReturn } from 'birpc';
import type { ActivePolicy } from '../../policy/active.js';
import type { Policy } from '../../policy/policy.js';
import type { CheckRequest } from '../../schema/check.js';
import { queryRunner } from '../../store/remote.js';
import type { Store } from '../../store/store.js';
import type { FileSystem } from '../../targets/kinds/file-system.js';
import { FairQueue, type Owner } from '../../util/fair-queue.js';
import { isLongerThan } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import type { Clock } from '../../util/time.js';
import type { Call, ReadArguments } from '../call.js';
import type { Openings } from '../openings.js';
import { LazyThread } from './lazy-thread.js';
import type { MainCalls, WorkerCalls, WorkerSettings } from './link.js';
import { THREAD_HEAP, type ThreadLimits, Watchdog } from './watchdog.js';

const HEAVY_CHARS = 512 * 1024;
const LIGHT_AT_ONCE = 4;
/** A job that leaves more ends the thread, so that the next does not come on top of it. */
const MOST_GARBAGE_BYTES = 100 * 1024 * 1024;

interface Parts {
  store: Store;
  openings: Openings;
  policies: ActivePolicy;
  files: FileSystem;
  clock: Clock;
}

type Calls = BirpcReturn<WorkerCalls, MainCalls>;

/** Reads large arguments and events on a thread of their own, so that they hold up no ordinary request. */
export class LargeRequests {
  readonly #thread: LazyThread<WorkerCalls, MainCalls>;
  readonly #watchdog: Watchdog;
  // A heavy job can take a hundred times its size in memory. Light ones go on beside it.
  readonly #heavy = new FairQueue(1);
  readonly #light = new FairQueue(LIGHT_AT_ONCE);
  #running: { calls: Calls; policy?: Policy } | undefined;

  constructor(
    private readonly parts: Parts,
    threadLimits?: ThreadLimits,
  ) {
    const { store, openings, policies, files } = parts;
    const ours: MainCalls = {
      runQueries: queryRunner(store),
      open: (agent, opening) => openings.open(agent, opening),
      refreshPolicy: async () => this.#sendPolicy(await policies.refresh()),
    };
    const workerData: WorkerSettings = { dialect: store.dialect.name, home: files.home };
    this.#thread = new LazyThread('thread.js', ours, { workerData, resourceLimits: THREAD_HEAP });
    this.#watchdog = new Watchdog(() => this.close(), threadLimits);
  }

  readArguments(request: CheckRequest, policy: Policy, groups: Call['groups']): Promise<ReadArguments> {
    const owner: Owner = [request.token ?? '', request.session];
    const read = (calls: Calls): Promise<ReadArguments> => {
      this.#sendPolicy(policy);
      return calls.readArguments({ ...request, events: undefined }, groups);
    };
    return this.#run(owner, isLongerThan(request.args, HEAVY_CHARS), read, limits.largeCheckWaitMilliseconds);
  }

  /**
   * An event waits for as long as it takes, since a hook that is sent away cannot always come back.
   *
   * @param body The event as JSON. It is handed over, and empty afterwards.
   * @param session That of the check which carried the event.
   */
  report(agent: string, body: Buffer, { token = '', session }: Partial<CheckRequest> = {}): Promise<string> {
    return this.#run([token, session ?? likelySessionOf(body)], body.length > HEAVY_CHARS, (calls) =>
      calls.report(agent, body, this.parts.clock(), session),
    );
  }

  close(): Promise<void> {
    return this.#thread.close();
  }

  #run<Result>(owner: Owner, isHeavy: boolean, job: (calls: Calls) => Promise<Result>, patience?: number) {
    const onThread = (calls: Calls): Promise<Result> => {
      if (this.#running?.calls !== calls) this.#running = { calls };
      return this.#watchdog.watch(calls, isHeavy, () => job(calls));
    };
    const inTurn = async (): Promise<Result> => {
      const resident = process.memoryUsage.rss();
      try {
        return await this.#thread.run(onThread);
      } finally {
        if (process.memoryUsage.rss() - resident > MOST_GARBAGE_BYTES) await this.#thread.closeIfIdle();
      }
    };
    return (isHeavy ? this.#heavy : this.#light).run(owner, inTurn, patience);
  }

  #sendPolicy(policy: Policy): void {
    if (!this.#running || this.#running.policy === policy) return;
    const { declarations, config, site } = policy;
    void this.#running.calls.usePolicy({ declarations, config, site }).catch(() => {});
    this.#running.policy = policy;
  }
}

/** It only decides whose turn an event takes, which is not worth parsing it here. Clients put the field first or last. */
function likelySessionOf(body: Buffer): string {
  const ends = `${body.subarray(0, 1024)}${body.subarray(-1024)}`;
  return /"session": ?"([^"]*)"/.exec(ends)?.[1] ?? '';
}
