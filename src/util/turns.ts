/** Runs the work for each key one at a time, in the order in which it came. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(work);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(
      () => this.#last.get(key) === ended && this.#last.delete(key),
    );
    this.#last.set(key, ended);
    return result;
  }
}
