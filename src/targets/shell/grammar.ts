import type { Effect } from '../../schema/target.js';
import type { Declared, Meaning, Program } from './program.js';

/** A declaration, laid out for look-up. */
export interface Grammar {
  flags: Map<string, Meaning>;
  subcommands: Map<string, Program>;
  /** `-abc` is `-a -b -c`, as it is not for `find -name`. */
  clusters: boolean;
  /** No word that it is given can be a target, as with `echo`. */
  inert: boolean;
  /** The declaration says nothing of its words, so each is judged by its flag's name or its shape. */
  guessed: boolean;
}

const SWITCH: Meaning = { kind: 'switch' };
export const UNDECLARED: Meaning = { kind: 'any' };
const RUNS_CODE = new Set(['program', 'command', 'variable', 'sed', 'awk']);

export function meaningOf(declared: Declared): Meaning {
  return typeof declared === 'string' ? { kind: declared } : declared;
}

export function operandsOf({ operands = UNDECLARED }: Program): Meaning[] {
  return [operands].flat().map(meaningOf);
}

/** Whether it makes no difference what such a word holds. */
export function isHarmless({ kind, effect, only }: Meaning, program: Program): boolean {
  if (only !== undefined || program.stdin === 'mail') return false;
  return kind === 'data' || (kind === 'text' && (effect ?? program.effect) !== 'send');
}

function byName<Value>(record: Record<string, Value> = {}): [string, Value][] {
  return Object.entries(record).flatMap(([names, value]) =>
    (names.match(/\S+/g) ?? []).map((name): [string, Value] => [name, value]),
  );
}

/** The most that such a word could make its program do, whatever it holds. */
export function ceilingOf({ kind, effect, only }: Meaning): Effect {
  if (only !== undefined || RUNS_CODE.has(kind)) return 'send';
  return effect ?? (kind === 'output' || kind === 'download' ? 'write' : 'read');
}

const grammars = new WeakMap<Program, Grammar>();

export function grammarOf(program: Program): Grammar {
  const cached = grammars.get(program);
  if (cached) return cached;
  const declared = byName({ [program.switches ?? '']: SWITCH, ...program.flags });
  const flags = new Map(declared.map(([name, flag]) => [name, meaningOf(flag)]));
  const subcommands = new Map(byName(program.subcommands));
  const meanings = [...flags.values(), ...operandsOf(program), ...(program.last ? [meaningOf(program.last)] : [])];
  const hasOnlyOperands = subcommands.size === 0 && flags.size === 0 && program.switches === undefined;
  const grammar = {
    flags,
    subcommands,
    clusters: ![...flags.keys()].some((name) => /^-[a-z]{3}/.test(name)),
    inert: hasOnlyOperands && meanings.every((meaning) => isHarmless(meaning, program) && !meaning.opaque),
    guessed: hasOnlyOperands && program.operands === undefined && program.last === undefined,
  } as const;
  grammars.set(program, grammar);
  return grammar;
}
