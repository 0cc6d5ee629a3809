import type { Target } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import { withinTime } from '../../util/time-limit.js';
import { invalidTarget } from '../extract.js';
import { Analysis, type CommandContext, PastLimit } from './analysis.js';
import { invoke } from './invoke.js';
import { runScript } from './script.js';
import { literal, NO_VARIABLES, type State } from './state.js';

export type { CommandContext } from './analysis.js';

const MAX_OPEN_SUBSTITUTIONS = 256;
const MANY_BRACKETS = /^(?:[^({[`]*[({[`]){12}/;

/**
 * The targets of a command line, or of an argument vector that runs without a shell.
 *
 * @example analyzeCommand('cat a.txt > b.txt', context) // the command `cat`, a path read and a path written
 */
export function analyzeCommand(command: string | string[], context: CommandContext): Target[] {
  const line = [command].flat().join(' ');
  const refuse = (why: string): Target[] => [
    invalidTarget('command', line, why, { param: context.param, effect: 'send' }),
  ];
  if (line.length > limits.commandChars) return refuse(`it is longer than ${limits.commandChars} characters`);
  if (line.includes('\0')) return refuse('it holds a NUL character');
  if (opensTooMany(line)) return refuse(`it leaves more than ${MAX_OPEN_SUBSTITUTIONS} substitutions open`);

  const analyze = (): Target[] => targetsOf(command, line, context, refuse);
  // The parser backtracks over brackets, and quotes can hide from the count above that they are never closed.
  if (!MANY_BRACKETS.test(line)) return analyze();
  return withinTime(limits.commandMilliseconds, analyze, () => refuse('it takes too long to parse'));
}

function targetsOf(
  command: string | string[],
  line: string,
  context: CommandContext,
  refuse: (why: string) => Target[],
): Target[] {
  const analysis = new Analysis(context, runScript);
  const state: State = { cwds: [context.place.cwd], lost: false, variables: NO_VARIABLES };
  try {
    if (typeof command === 'string') analysis.run(command, state, '');
    else invoke(analysis, { args: command.map(literal), state, input: '', doubts: [] });
  } catch (error) {
    if (error instanceof PastLimit) return refuse(error.message);
    if (error instanceof RangeError) return refuse('it nests too deeply to be parsed');
    throw error;
  }
  if (analysis.matches > 0 && analysis.targets.some(writesFlagLikeName)) {
    analysis.opaque(line, 'a glob could match a new file whose name reads as a flag');
  }
  return analysis.targets;
}

/** The parser reads the rest of the line again for each substitution that is never closed. */
function opensTooMany(line: string): boolean {
  let open = 0;
  for (const [mark] of line.matchAll(/[$<>]\(|\)/g)) {
    open = mark === ')' ? Math.max(0, open - 1) : open + 1;
    if (open > MAX_OPEN_SUBSTITUTIONS) return true;
  }
  return false;
}

function writesFlagLikeName({ kind, effect, value }: Target): boolean {
  return kind === 'path' && effect !== 'read' && /\/-[^/]*$/.test(value);
}
