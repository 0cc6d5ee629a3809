import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { MINUTE } from '../../util/time.js';
import { link } from './link.js';

const IDLE_FOR = 10 * MINUTE;

interface Running<Theirs extends object, Ours extends object> {
  worker: Worker;
  calls: BirpcReturn<Theirs, Ours>;
}

/** A worker thread that starts with its first job, starts again if it ends, and stops when it is idle. */
export class LazyThread<Theirs extends object, Ours extends object = object> {
  #running: Running<Theirs, Ours> | undefined;
  #jobs = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  /** @param file Its name in this folder. */
  constructor(
    private readonly file: string,
    private readonly ours: Ours,
    private readonly options?: WorkerOptions,
  ) {}

  /** @param job Its `calls` are the same object for as long as the thread is the same. */
  async run<Result>(job: (calls: BirpcReturn<Theirs, Ours>) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idleTimer);
    this.#running ??= this.#start();
    const { worker, calls } = this.#running;
    this.#jobs++;
    worker.ref();
    try {
      return await job(calls);
    } finally {
      if (--this.#jobs === 0) {
        this.#running?.worker.unref();
        this.#idleTimer = setTimeout(() => this.close(), IDLE_FOR).unref();
      }
    }
  }

  async closeIfIdle(): Promise<void> {
    if (this.#jobs === 0) await this.close();
  }

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const worker = this.#running?.worker;
    this.#running = undefined;
    await worker?.terminate();
  }

  #start(): Running<Theirs, Ours> {
    // Tests import the source, which a thread cannot load.
    const built = new URL(`../../../dist/gate/worker/${this.file}`, import.meta.url);
    const worker = new Worker(built, { execArgv: [], ...this.options });
    const calls = link<Theirs, Ours>(worker, this.ours);
    const stop = (why: unknown): void => {
      if (this.#running?.worker === worker) this.#running = undefined;
      calls.$close(new ZonegateError('unavailable', `A worker thread ended: ${messageOf(why)}`));
    };
    worker.on('error', stop).on('exit', () => stop('it was stopped'));
    return { worker, calls };
  }
}
