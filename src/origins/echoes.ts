import { posix } from 'node:path';
import type { CallDetail } from './calls.js';
import { keyOf } from './keys.js';
import { mentionName, type Scan } from './scan.js';
import { inEitherCase } from './words.js';

/** Every value that a call's arguments held. Its result is no evidence about those. */
export class Echoes {
  readonly names: Set<string>;
  /** Some are known only by their digests, since they stood beside a secret. */
  readonly hasHidden: boolean;
  readonly #hidden: Set<number>;

  constructor(
    private readonly agent: string,
    scannedArgs: Scan,
    { cwd, paths, hidden }: CallDetail,
  ) {
    const spellings = cwd === undefined ? paths : paths.flatMap((path) => [path, posix.relative(cwd, path)]);
    this.names = inEitherCase([...scannedArgs.names, ...spellings.map(mentionName)]);
    this.hasHidden = hidden.length > 0;
    this.#hidden = new Set(hidden);
  }

  has(name: string): boolean {
    return this.names.has(name) || (this.hasHidden && this.#hidden.has(keyOf(this.agent, name).short));
  }
}
