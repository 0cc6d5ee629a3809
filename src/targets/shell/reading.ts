import type { Meaning } from './program.js';
import type { Arg } from './state.js';

/** A word, and what it means to its program. */
export interface Reading {
  meaning: Meaning;
  arg: Arg;
  /** The flag that it is the value of. */
  flag?: string;
  /** For a `program`, its arguments. For the `last` operand, those before it. */
  rest?: Arg[];
}
