import type { ParsedScript } from 'unbash';
import type { Effect, Target } from '../../schema/target.js';
import { sha256 } from '../../util/digest.js';
import { limits } from '../../util/limits.js';
import type { Place } from '../kinds/path.js';
import { Listings } from './listings.js';
import type { Program } from './program.js';
import type { Arg, ShellOutcome, State, Stream } from './state.js';

export interface CommandContext {
  programs: Record<string, Program>;
  param: string;
  place: Place;
}

/** Why a command is opaque. */
export interface Doubt {
  why: string;
  /** What it might then do. Unless given, anything. */
  effect?: Effect;
  /** The values were worked out, and are judged as they are now. */
  expanded?: boolean;
}

export function unknownWord({ source }: Arg, effect?: Effect): Doubt {
  return { why: `${source.slice(0, 60)} is known only when it runs`, effect };
}

export function expansion({ source }: Arg): Doubt {
  return { why: `${source.slice(0, 60)} is an expansion`, effect: 'read', expanded: true };
}

export class PastLimit extends Error {}

type RunScript = (analysis: Analysis, script: ParsedScript | string, state: State, input: Stream) => ShellOutcome;

const SHOWN_CHARS = 240;
// Loops, globs and variables can make a short line stand for a vast one. Past this, their values are unknown.
const EXPANSION_ALLOWANCE = 500_000;

/** `text`, cut short if need be, yet distinct from any other. */
export function shown(text: string): string {
  const cut = text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}… (${sha256(text).slice(0, 16)})` : text;
  return cut.toWellFormed();
}

/** The targets of one command line so far, and what the walk may still spend. */
export class Analysis {
  readonly #targets = new Map<string, Target>();
  readonly #added = new WeakSet<Target>();
  readonly #answers = new WeakMap<State['cwds'], Map<string, unknown>>();
  readonly listings = new Listings();
  #tentative = 0;
  #depth = 0;
  #allowance = EXPANSION_ALLOWANCE;
  /** How many paths globs have matched. */
  matches = 0;
  /** How many substitutions have run, each of which may read the input of the command around it. */
  substitutions = 0;

  constructor(
    readonly context: CommandContext,
    private readonly runScript: RunScript,
  ) {}

  get targets(): Target[] {
    return [...this.#targets.values()];
  }

  add(targets: Target[]): void {
    for (const target of targets) {
      if (this.#added.has(target)) continue;
      this.#added.add(target);
      const key = JSON.stringify(target);
      if (target.tentative && !this.#targets.has(key)) this.#tentative++;
      this.#targets.set(key, target);
      if (target.opaque && !target.expanded) this.add(this.listings.opened(this.context.place.files));
    }
    if (this.#targets.size - this.#tentative > limits.targetsPerScript) {
      throw new PastLimit(`it has more than ${limits.targetsPerScript} targets`);
    }
  }

  /** Answers each question about files once for the same working folders. */
  remembered<Answer>({ cwds }: State, question: string, ask: () => Answer): Answer {
    const answers = this.#answers.get(cwds) ?? new Map<string, unknown>();
    this.#answers.set(cwds, answers);
    if (!answers.has(question)) answers.set(question, ask());
    return answers.get(question) as Answer;
  }

  /** Something unknown that belongs to no program, so that no rule can lift it. */
  opaque(source: string, why: string): void {
    const { param } = this.context;
    this.add([{ kind: 'command', value: shown(source), words: [], opaque: why, param, effect: 'send' }]);
  }

  /** Takes `cost`, in characters, from the allowance for expansions if that much is left. */
  affords(cost: number): boolean {
    if (cost > this.#allowance) return false;
    this.#allowance -= cost;
    return true;
  }

  nested<Result>(walk: () => Result): Result {
    if (++this.#depth > limits.commandDepth)
      throw new PastLimit(`it nests more than ${limits.commandDepth} levels deep`);
    const result = walk();
    this.#depth--;
    return result;
  }

  /** Walks a script within the line: a substitution, or the argument of `sh -c`. */
  run(script: ParsedScript | string, state: State, input: Stream): ShellOutcome {
    return this.runScript(this, script, state, input);
  }
}
