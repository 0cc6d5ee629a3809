import type { ResourceLimits } from 'node:worker_threads';
import { ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';
import { entryOf } from '../../util/maps.js';
import { SECOND } from '../../util/time.js';

const WATCH_EVERY = 20;
const SHARE_OF_CONTAINER = 0.85;

/** V8 keeps less garbage under a lower limit. To reach it can end the whole process, so it lies above the watchdog's. */
export const THREAD_HEAP: ResourceLimits = { maxOldGenerationSizeMb: 640, maxYoungGenerationSizeMb: 24 };

export type ThreadLimits = Record<'threadBytes' | 'threadJobMilliseconds', number>;

interface Watched {
  /** The resident bytes that the process may reach. */
  ceiling: number;
  isStopped?: true;
}

/** Stops a thread that takes too much memory, or too long for a job. */
export class Watchdog {
  readonly #threads = new WeakMap<object, Watched>();

  constructor(
    private readonly stop: () => Promise<void>,
    private readonly allowed: ThreadLimits = limits,
  ) {}

  /** Only a job that `isHeavy`, and has clearly taken too much, is refused for good. Any other may be sent again. */
  async watch<Result>(thread: object, isHeavy: boolean, job: () => Promise<Result>): Promise<Result> {
    const { threadBytes, threadJobMilliseconds } = this.allowed;
    const start = { resident: process.memoryUsage.rss(), time: performance.now() };
    const watched = entryOf(this.#threads, thread, (): Watched => {
      const container = process.constrainedMemory() || Number.POSITIVE_INFINITY;
      return { ceiling: Math.min(start.resident + threadBytes, SHARE_OF_CONTAINER * container) };
    });
    let fault: string | undefined;
    const timer = setInterval(() => {
      const resident = process.memoryUsage.rss();
      const isLate = performance.now() - start.time > threadJobMilliseconds;
      const isFull = resident > watched.ceiling;
      if (isLate) fault = `more than ${threadJobMilliseconds / SECOND} seconds`;
      if (isFull && resident - start.resident > threadBytes / 4) fault = 'more memory than the sidecar has for it';
      if (watched.isStopped || !(isLate || isFull)) return;
      watched.isStopped = true;
      void this.stop();
    }, WATCH_EVERY);
    try {
      return await job();
    } catch (error) {
      if (!watched.isStopped) throw error;
      throw isHeavy && fault
        ? new ZonegateError('too_large', `To read this request takes ${fault}. Send it in smaller pieces`)
        : new ZonegateError('busy', 'Large requests took too much time or memory. Send this one again shortly');
    } finally {
      clearInterval(timer);
    }
  }
}
