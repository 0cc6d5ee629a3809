import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import type { ActivePolicy } from '../../policy/active.js';
import type { Policy } from '../../policy/policy.js';
import type { CheckRequest } from '../../schema/check.js';
import { queryRunner } from '../../store/remote.js';
import type { Store } from '../../store/store.js';
import type { FileSystem } from '../../targets/kinds/file-system.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';
import { type Clock, MINUTE } from '../../util/time.js';
import type { Call, ReadArguments } from '../call.js';
import type { Openings } from '../openings.js';
import { link, type MainCalls, type WorkerCalls, type WorkerSettings } from './link.js';

// Tests import the source, which a thread cannot load.
const THREAD = new URL('../../../dist/gate/worker/thread.js', import.meta.url);
const IDLE_FOR = 10 * MINUTE;
/** The events that are indexed at once. Each takes many times its size in memory. */
const BYTES_AT_ONCE = limits.eventBytes + limits.checkBytes;

interface Parts {
  store: Store;
  openings: Openings;
  policies: ActivePolicy;
  files: FileSystem;
  clock: Clock;
}

interface Thread {
  worker: Worker;
  calls: BirpcReturn<WorkerCalls, MainCalls>;
  policy?: Policy;
}

/** Reads large arguments and events on a thread of their own, so that they hold up no ordinary request. */
export class LargeRequests {
  #thread: Thread | undefined;
  #jobs = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  #bytesHeld = 0;
  readonly #indexing = new Map<Promise<unknown>, number>();

  constructor(private readonly parts: Parts) {}

  readArguments(request: CheckRequest, policy: Policy, groups: Call['groups']): Promise<ReadArguments> {
    return this.#run((thread) => {
      sendPolicy(thread, policy);
      return thread.calls.readArguments({ ...request, events: undefined }, groups);
    });
  }

  /** @param body The event as JSON. */
  async report(agent: string, body: Uint8Array, session?: string): Promise<string> {
    if (this.#bytesHeld + body.length > limits.waitingEventBytes)
      throw new ZonegateError('rate_limited', 'Too many large events are waiting. Send this one again shortly');
    this.#bytesHeld += body.length;
    // A small one passes a large one that waits.
    while ([...this.#indexing.values()].reduce((sum, bytes) => sum + bytes, body.length) > BYTES_AT_ONCE)
      await Promise.race(this.#indexing.keys());

    const report = this.#run(({ calls }) => calls.report(agent, body, this.parts.clock(), session));
    const ended: Promise<unknown> = Promise.allSettled([report]).then(() => {
      this.#indexing.delete(ended);
      this.#bytesHeld -= body.length;
    });
    this.#indexing.set(ended, body.length);
    return report;
  }

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const worker = this.#thread?.worker;
    this.#thread = undefined;
    await worker?.terminate();
  }

  async #run<Result>(job: (thread: Thread) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idleTimer);
    this.#thread ??= this.#start();
    const thread = this.#thread;
    if (this.#jobs++ === 0) thread.worker.ref();
    try {
      return await job(thread);
    } finally {
      if (--this.#jobs === 0) {
        thread.worker.unref();
        this.#idleTimer = setTimeout(() => this.close(), IDLE_FOR).unref();
      }
    }
  }

  #start(): Thread {
    const { store, openings, policies, files } = this.parts;
    const workerData: WorkerSettings = { dialect: store.dialect.name, home: files.home };
    const worker = new Worker(THREAD, { workerData, execArgv: [] });
    const thread: Thread = {
      worker,
      calls: link<WorkerCalls, MainCalls>(worker, {
        runQueries: queryRunner(store),
        open: (agent, opening) => openings.open(agent, opening),
        refreshPolicy: async () => sendPolicy(thread, await policies.refresh()),
      }),
    };
    const stop = (why: unknown): void => {
      if (this.#thread === thread) this.#thread = undefined;
      thread.calls.$close(new ZonegateError('unavailable', `The thread for large requests ended: ${messageOf(why)}`));
    };
    worker.on('error', stop).on('exit', () => stop('it was stopped'));
    return thread;
  }
}

function sendPolicy(thread: Thread, policy: Policy): void {
  if (thread.policy === policy) return;
  const { declarations, config, site } = policy;
  void thread.calls.usePolicy({ declarations, config, site }).catch(() => {});
  thread.policy = policy;
}
