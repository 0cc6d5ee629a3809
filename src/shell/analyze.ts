import type { Place } from '../targets/path.js';
import type { Target } from '../targets/target.js';
import type { Program } from './program.js';

export interface CommandContext {
  programs: Record<string, Program>;
  param: string;
  place: Place;
}

/** The targets of a command line, or of an argument vector that runs without a shell. */
export function analyzeCommand(command: string | string[], { param }: CommandContext): Target[] {
  const value = [command].flat().join(' ').slice(0, 200).toWellFormed();
  if (value.trim() === '') return [];
  return [{ kind: 'command', value, words: [], opaque: 'command lines are not analyzed', param, effect: 'send' }];
}
