import { ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';

/** One request's part of the room. */
export interface Hold {
  /** Throws if there is no room for a body of this size. */
  growTo(bytes: number): void;
  release(): void;
}

/** Bounds the memory that large bodies take, from their first byte to their answer. */
export class HeldBodies {
  readonly #byToken = new Map<string, number>();
  #total = 0;

  holdFor(token: string): Hold {
    let held = 0;
    const change = (bytes: number): void => {
      const its = (this.#byToken.get(token) ?? 0) + bytes;
      if (its > 0) this.#byToken.set(token, its);
      else this.#byToken.delete(token);
      this.#total += bytes;
      held += bytes;
    };
    return {
      growTo: (bytes) => {
        if (bytes <= Math.max(held, limits.mainThreadChars)) return;
        // A few of the largest must not use up the room of the many that are only a little large.
        const kept = bytes > limits.heldBytesKept / 4 ? limits.heldBytesKept : 0;
        const room = Math.min(
          limits.heldBytes - this.#total,
          limits.heldBytesPerToken - (this.#byToken.get(token) ?? 0),
        );
        if (bytes - held > room - kept)
          throw new ZonegateError('busy', 'Too many large requests are waiting. Send this one again shortly');
        change(bytes - held);
      },
      release() {
        if (held > 0) change(-held);
      },
    };
  }
}
