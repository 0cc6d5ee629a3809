import { join } from 'node:path';
import { ZonegateError } from '../../util/errors.js';

/** `file` is relative to the policy's folder. */
export interface Mistake {
  file: string;
  line: number;
  message: string;
}

/** Gathers all that is wrong with a policy's folder, so that one run reports it all. */
export class Mistakes {
  readonly #lines = new Set<string>();

  constructor(private readonly folder: string) {}

  get any(): boolean {
    return this.#lines.size > 0;
  }

  add({ file, line, message }: Mistake): void {
    this.#lines.add(`${join(this.folder, file)}:${line}: ${message}`);
  }

  /** What `read` gives. If it refuses a file, in lines that name their own places, those are noted instead. */
  from<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof ZonegateError && error.code === 'invalid_file')) throw error;
      for (const line of error.message.split('\n')) this.#lines.add(line);
      return undefined;
    }
  }

  throwIfAny(): void {
    if (!this.any) return;
    const lines = [...this.#lines].sort(new Intl.Collator('en', { numeric: true }).compare);
    const count = lines.length === 1 ? 'a mistake' : `${lines.length} mistakes`;
    throw new ZonegateError('invalid_file', [`The policy has ${count}:`, ...lines].join('\n'));
  }
}
