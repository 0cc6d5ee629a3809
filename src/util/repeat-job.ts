import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { SECOND } from './time.js';

/** Ends background work, and resolves once it has let go of the store. */
export type StopJob = () => Promise<void>;

const AFTER_FAILURE = 5 * SECOND;

/** Runs `step` until stopped. It gives the milliseconds to rest before the next. */
export function repeatJob(name: string, log: Logger, step: (signal: AbortSignal) => Promise<number>): StopJob {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function run(): Promise<void> {
    while (!signal.aborted) {
      const rest = await step(signal).catch((error: unknown) => {
        if (!signal.aborted) log.error({ err: error }, `${name} failed, and will be tried again`);
        return AFTER_FAILURE;
      });
      await sleep(rest, undefined, { signal }).catch(() => {});
    }
  }
  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}

export function allJobs(jobs: StopJob[]): StopJob {
  return async () => void (await Promise.all(jobs.map((stop) => stop())));
}
