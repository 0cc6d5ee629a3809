import type { Target } from '../../schema/target.js';
import type { FileSystem } from '../kinds/file-system.js';
import { ifValid } from '../kinds/invalid-value.js';

/**
 * Follows what is listed to where it goes. `find .` only looks at names, but in `find . | xargs cat` each
 * name may be opened.
 */
export class Listings {
  readonly #listed: Target[] = [];
  /** Stretches of `#listed` that the commands now being walked may receive. */
  #passed: [from: number, to: number][] = [];

  add(targets: Target[]): void {
    this.#listed.push(...targets);
  }

  /** Walks a command whose output goes to those after it. */
  passingOn<Result>(walk: () => Result): Result {
    const from = this.#listed.length;
    const result = walk();
    this.#passed.push([from, this.#listed.length]);
    return result;
  }

  /** Walks a pipeline, past whose end nothing is passed on. */
  contained<Result>(walk: () => Result): Result {
    const passed = this.#passed;
    const { length } = passed;
    const result = walk();
    this.#passed.length = passed === this.#passed ? length : 0;
    return result;
  }

  /** The folders that an opaque command could now read whole. Each is given once. */
  opened(files: FileSystem): Target[] {
    const received = new Set(this.#passed.flatMap(([from, to]) => this.#listed.slice(from, to)));
    this.#passed = [];
    const folders = [...received].filter(({ value }) => ifValid(() => !files.entries(value)) !== true);
    return folders.map(({ shallow: _, ...target }) => target);
  }
}
