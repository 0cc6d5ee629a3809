import { setImmediate as nextTurn } from 'node:timers/promises';
import { ZonegateError } from '../util/errors.js';

interface Job<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const BATCH_SIZE = 64;

/** Gathers the items that arrive in one turn of the event loop, and runs one batch at a time for each key. */
export class Batches<Item, Result> {
  readonly #queues = new Map<string, Job<Item, Result>[]>();

  /** @param run Gives a result or an error for each item, in order. */
  constructor(private readonly run: (key: string, items: Item[]) => Promise<(Result | Error)[]>) {}

  add(key: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const queue = this.#queues.get(key);
      if (queue) queue.push({ item, resolve, reject });
      else void this.#drain(key, [{ item, resolve, reject }]);
    });
  }

  async #drain(key: string, queue: Job<Item, Result>[]): Promise<void> {
    this.#queues.set(key, queue);
    while (queue.length > 0) {
      await nextTurn();
      await this.#settle(key, queue.splice(0, BATCH_SIZE), queue);
    }
    this.#queues.delete(key);
  }

  async #settle(key: string, jobs: Job<Item, Result>[], queue: Job<Item, Result>[]): Promise<void> {
    try {
      const results = await this.run(
        key,
        jobs.map(({ item }) => item),
      );
      for (const [index, result] of results.entries()) {
        if (result instanceof Error) jobs[index]?.reject(result);
        else jobs[index]?.resolve(result);
      }
    } catch (error) {
      // The store is down, so the queued items fail now and not after a timeout of their own.
      if (error instanceof ZonegateError) for (const job of [...jobs, ...queue.splice(0)]) job.reject(error);
      else if (jobs.length === 1) jobs[0]?.reject(error);
      // Any other fault may be one item's, and must not cost the others their answers.
      else for (const job of jobs) await this.#settle(key, [job], queue);
    }
  }
}
