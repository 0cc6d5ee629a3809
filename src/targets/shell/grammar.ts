import { type Effect, strongest } from '../../schema/target.js';
import type { Declared, Meaning, Program } from './program.js';

/** A declaration, laid out for look-up. */
export interface Grammar {
  flags: Map<string, Meaning>;
  subcommands: Map<string, Program>;
  /** `-abc` is `-a -b -c`, as it is not for `find -name`. */
  clusters: boolean;
  /** No word that it is given can be a target, as with `echo`. */
  inert: boolean;
  /** The most that any words could make it do. */
  ceiling: Effect;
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

function ceilingOf({ kind, effect, opaque, only, implies }: Meaning): Effect {
  if (opaque || only || implies?.opaque || RUNS_CODE.has(kind)) return 'send';
  return strongest([
    effect ?? (kind === 'output' || kind === 'download' ? 'write' : 'read'),
    implies?.effect ?? 'read',
  ]);
}

const grammars = new WeakMap<Program, Grammar>();

export function grammarOf(program: Program): Grammar {
  const cached = grammars.get(program);
  if (cached) return cached;
  const declared = byName({ [program.switches ?? '']: SWITCH, ...program.flags });
  const flags = new Map(declared.map(([name, flag]) => [name, meaningOf(flag)]));
  const subcommands = new Map(byName(program.subcommands));
  const meanings = [...flags.values(), ...operandsOf(program), ...(program.last ? [meaningOf(program.last)] : [])];
  const isOpen = subcommands.size > 0 || program.switches !== undefined;
  const grammar = {
    flags,
    subcommands,
    clusters: ![...flags.keys()].some((name) => /^-[a-z]{3}/.test(name)),
    inert: !isOpen && flags.size === 0 && meanings.every((meaning) => isHarmless(meaning, program) && !meaning.opaque),
    ceiling: isOpen ? 'send' : strongest([program.effect, ...meanings.map(ceilingOf)]),
  } as const;
  grammars.set(program, grammar);
  return grammar;
}
