import { type Doubt, expansion } from './analysis.js';
import { valuesAsOperands } from './bsd.js';
import { grammarOf, isHarmless, meaningOf, operandsOf, UNDECLARED } from './grammar.js';
import { Options } from './options.js';
import type { Meaning, Program } from './program.js';
import type { Reading } from './reading.js';
import { type Arg, literal } from './state.js';

/** A program's arguments, as it would understand them. */
export interface Usage {
  /** The declaration that applies, after subcommands and flags have had their say. */
  program: Program;
  /** What rules match: the arguments, less the declared flags before a subcommand. */
  leading: Arg[];
  readings: Reading[];
  doubts: Doubt[];
}

interface Operand {
  arg: Arg;
  /** An unknown word could still turn out to be a flag. */
  amongFlags: boolean;
}

const WORKING_FOLDER: Meaning = { kind: 'directory' };
const TAKES_FILES = new Set(['path', 'input', 'output', 'local', 'data', 'any']);

export function usageOf(program: Program, args: Arg[], home: string, isPiped = false): Usage {
  if (grammarOf(program).inert) return { program, leading: args, readings: [], doubts: [] };
  const options = new Options(program, args);
  const named = readSubcommands(options);
  const leading = [...named, ...args.slice(options.next)];
  const { operands, firstGlob } = readRest(options);
  const kinds = operandsOf(options.program);
  const { readings, doubts } = options;

  // One more match would push each later operand on by one.
  if (kinds.slice(Math.min(firstGlob, kinds.length - 1)).some(({ kind }) => !TAKES_FILES.has(kind))) {
    const runsAt = kinds.findIndex(({ kind }) => kind === 'program');
    if (firstGlob < (runsAt < 0 ? Number.POSITIVE_INFINITY : runsAt))
      doubts.push({ why: 'a glob stands for more than files' });
  }
  const assumed = options.program.default === '~' ? home : options.program.default;
  // What looks like an operand may be the value of an undeclared flag.
  if (assumed && (operands.length < kinds.length || options.hasUndeclared)) {
    const onlyRunsThere = isPiped && options.program.filter && operands.length < kinds.length;
    const meaning = onlyRunsThere ? WORKING_FOLDER : (kinds.at(-1) ?? UNDECLARED);
    readings.push({ meaning, arg: literal(assumed) });
  }
  readOperands(options, operands, kinds);
  readings.push(...backupsIn(readings));
  return { program: options.program, leading, readings, doubts };
}

/** `sed -i.md p CLAUDE` writes a file that it does not name. */
function backupsIn(readings: Reading[]): Reading[] {
  const suffix = readings.findLast(({ meaning }) => meaning.kind === 'suffix')?.arg.text;
  if (!suffix) return [];
  return readings
    .filter(({ meaning }) => meaning.kind === 'path')
    .map(({ arg }) => ({ meaning: { kind: 'output' }, arg: { ...arg, text: arg.text + suffix } }));
}

/** Goes down to the last subcommand. Returns the words that a rule must name to get there. */
function readSubcommands(options: Options): Arg[] {
  const named: Arg[] = [];
  for (let arg = options.args[0]; arg && options.grammar.subcommands.size > 0; arg = options.args[options.next]) {
    const subcommand = options.grammar.subcommands.get(arg.text);
    if (arg.unknown || arg.expanded) options.unknown(arg);
    if (arg.unknown || !(subcommand || options.isFlag(arg))) break;
    const start = options.next++;
    const doubts = options.doubts.length;
    if (subcommand) options.enter(subcommand);
    else options.readFlag(arg);
    const words = options.args.slice(start, options.next);
    if (words.some(({ glob }) => glob)) options.unknown(arg);
    if (subcommand || options.doubts.length > doubts) named.push(...words);
  }
  return named;
}

function readRest(options: Options): { operands: Operand[]; firstGlob: number } {
  const operands: Operand[] = [];
  let firstGlob = Number.POSITIVE_INFINITY;
  let amongFlags = true;
  for (let arg = options.args[options.next++]; arg; arg = options.args[options.next++]) {
    const isEnd: boolean = amongFlags && arg.text === '--' && !arg.unknown && !options.grammar.flags.has('--');
    const isFlag = amongFlags && !isEnd && options.isFlag(arg);
    const { next } = options;
    if (isFlag) options.readFlag(arg);
    if (operands.length > 0)
      options.readings.push(...valuesAsOperands(options, options.args.slice(next, options.next)));
    if (arg.glob || options.args[options.next - 1]?.glob) firstGlob = Math.min(firstGlob, operands.length);
    if (arg.expanded && (isFlag || isEnd)) options.doubts.push(expansion(arg));
    if (!isFlag && !isEnd) operands.push({ arg, amongFlags });
    if (isEnd || (!isFlag && options.program.ordered)) amongFlags = false;
  }
  return { operands, firstGlob };
}

function readOperands(options: Options, operands: Operand[], kinds: Meaning[]): void {
  const { program, readings } = options;
  for (const [index, { arg, amongFlags }] of operands.entries()) {
    const isLast = program.last && index > 0 && index === operands.length - 1;
    let meaning = (isLast ? program.last && meaningOf(program.last) : (kinds[index] ?? kinds.at(-1))) ?? UNDECLARED;
    if (isLast && arg.glob) options.doubts.push({ why: 'its destination is a glob' });
    const couldBeFlag = amongFlags && /^(?:-|$)/.test(arg.text);
    const onlyDataFollows = kinds.slice(Math.min(index, kinds.length - 1)).every((kind) => isHarmless(kind, program));
    const couldSpill = arg.unknown === 'many' && (amongFlags || !onlyDataFollows);
    if (arg.unknown && (couldBeFlag || couldSpill)) options.unknown(arg);
    if (meaning.kind === 'program' || (meaning.kind === 'command' && kinds.length === 1)) {
      readings.push({ meaning, arg, rest: operands.slice(index + 1).map((operand) => operand.arg) });
      return;
    }
    if (meaning.kind === 'data' || meaning.kind === 'text') {
      if (options.hasUndeclared && program.effect === 'send') readings.push({ meaning: UNDECLARED, arg });
      // An undeclared flag may have taken this operand's place, as in `grep -epattern /etc/passwd`.
      const isShifted = options.hasUndeclared && index === operands.length - 1;
      if (isShifted && index < kinds.length - 1 && kinds.at(-1)?.kind === 'path') meaning = { kind: 'local' };
    }
    if (meaning.opaque) options.doubts.push({ why: meaning.opaque });
    readings.push({ meaning, arg, rest: isLast ? operands.slice(0, -1).map((operand) => operand.arg) : undefined });
  }
}
