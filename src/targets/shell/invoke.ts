import { strongest, type Target } from '../../schema/target.js';
import { ifValid } from '../kinds/invalid-value.js';
import { parsePath } from '../kinds/path.js';
import { type Analysis, type Doubt, expansion, shown, unknownWord } from './analysis.js';
import { baseName, programNamed } from './builtins.js';
import { linkedFrom, placesMeantBy } from './folders.js';
import { ceilingOf, isHarmless } from './grammar.js';
import { outputOf } from './output.js';
import type { Reading } from './reading.js';
import {
  type Arg,
  either,
  merge,
  movedTo,
  NO_VARIABLES,
  type ShellOutcome,
  type State,
  type Stream,
  settled,
  withVariable,
} from './state.js';
import { usageOf } from './usage.js';
import { files, mailTargets, type ProgramRun, targetsOfWord } from './values.js';
import { doubtAboutVariable } from './variables.js';
import { doubtsAboutPrintf } from './zsh.js';

/** A simple command, with its words expanded. */
export interface Invocation {
  args: Arg[];
  state: State;
  input: Stream;
  /** What its assignments and redirections have made unknown. */
  doubts: Doubt[];
  /** Its input is surely a pipe. */
  isPiped?: boolean;
}

const MAX_WORDS = 12;
const MAX_WORD_CHARS = 256;
const RUNS_IN_THIS_SHELL = new Set(['command', 'builtin', 'eval']);
const ANY_WORDS: Arg = { text: '', source: '…', unknown: 'many' };

/** Adds the targets of one program, and of all that it runs in turn. */
export function invoke(analysis: Analysis, { args, state, input, doubts, isPiped }: Invocation): ShellOutcome {
  const [name, ...given] = args;
  if (!name) return either(state);
  const value = shown(
    args
      .flatMap(({ source, expanded }, index) => (expanded && source === args[index - 1]?.source ? [] : source))
      .join(' '),
  );
  if (name.unknown || name.expanded) analysis.opaque(value, 'the name of the program is an expansion');
  const { programs, place } = analysis.context;
  const usage = usageOf(programNamed(name.unknown ? '' : name.text, programs), given, place.files.home, isPiped);
  const { program, readings } = usage;
  const position = { param: analysis.context.param, effect: program.effect, program: value };
  const run: ProgramRun = {
    analysis,
    program,
    position,
    state,
    input,
    doubts: [...usage.doubts, ...doubts],
    reads: new Set(),
  };
  if (program.opaque) run.doubts.unshift({ why: program.opaque });
  if (name.text === 'printf')
    run.doubts.push(...doubtsAboutPrintf(readings.flatMap(({ flag, arg }) => (flag ? [] : arg))));

  const moved = followDirectories(run, readings);
  let after = state;
  for (const reading of readings) {
    const changed = read(run, reading, name.text, moved);
    if (changed) after = merge(after, changed);
  }
  if (program.stdin === 'mail') {
    if (input === undefined) run.doubts.push({ why: 'the message on its input is known only when it runs' });
    else analysis.add(mailTargets(run, input));
  }
  if (!name.unknown) analysis.add(commandTargets(run, [name, ...usage.leading], moved));

  const isClear = run.doubts.every((doubt) => doubt.expanded);
  if (!isClear) after = { ...after, variables: NO_VARIABLES };
  if (name.text === 'cd' || name.text === 'pushd') {
    const isFollowed = isClear && (name.text === 'cd' || readings.length === given.length);
    return { ok: movedTo(after, moved.cwds, moved.lost || !isFollowed), failed: after };
  }
  if (name.unknown || /^(?:popd|source|\.)$/.test(name.text)) return either({ ...after, lost: true });
  return { ...either(after), output: outputOf(analysis, args, input) };
}

/** Where `cd a` or `git -C a` goes. Programs differ on which paths are read from there, so both are checked. */
function followDirectories(run: ProgramRun, readings: Reading[]): State {
  let moved = run.state;
  for (const { meaning, arg } of readings) {
    if (meaning.kind !== 'directory' || (arg.text === '' && !arg.unknown)) continue;
    const position = { ...run.position, effect: 'read', shallow: true } as const;
    const targets = arg.unknown ? [] : files({ ...run, state: moved }, arg.text, position);
    run.analysis.add(targets);
    // `cd` keeps the path as it was spelled, and `cd -P` the real one. A later `..` is resolved both ways.
    const folders = targets.flatMap(({ invalid, value, spelled }) =>
      invalid ? [] : arg.text.includes('..') ? [spelled ?? value, value] : [spelled ?? value],
    );
    moved = movedTo(moved, folders, folders.length === 0 || (moved.lost && !arg.text.startsWith('/')));
    if (readings.length > 1) run.state = merge(run.state, moved);
  }
  return moved;
}

/** Judges one word. Returns the shell's state if the word changes it. */
function read(run: ProgramRun, reading: Reading, name: string, moved: State): State | undefined {
  const { analysis, program, doubts } = run;
  const { meaning, arg } = reading;
  if (meaning.kind === 'program') return runProgram(run, reading, name, moved);
  if (meaning.kind === 'variable') return setVariable(run, arg, name !== 'read' && name !== 'unset');
  const matters = !isHarmless(meaning, program);
  if (arg.unknown && matters) doubts.push(unknownWord(arg, ceilingOf(meaning)));
  if (arg.unknown) return undefined;
  if (arg.glob || (arg.expanded && matters && meaning.kind !== 'text')) doubts.push(expansion(arg));
  if (meaning.only !== undefined && !new RegExp(meaning.only).test(arg.text)) {
    doubts.push({ why: `${arg.text.slice(0, 60)} may do more than is declared` });
  }
  if (meaning.kind === 'command') return runLine(run, reading, name, moved);
  const targets = targetsOfWord(run, reading);
  const meant = program.shallow ? [] : placesMeantBy(analysis, reading, moved);
  const receives = meaning === program.last;
  analysis.add(targets.map((each) => (receives && each.kind === 'path' ? { ...each, receives } : each)));
  for (const place of meant) run.reads.add(place);
  if (program.follows) {
    const sources = targets.filter(({ kind, effect, invalid }) => kind === 'path' && effect !== 'write' && !invalid);
    analysis.add(linkedFrom(run, [...meant, ...sources.map(({ value }) => value)]));
  }
  return undefined;
}

function setVariable({ analysis, state, doubts }: ProgramRun, arg: Arg, exported: boolean): State {
  const [, name = arg.unknown ? arg.source : arg.text, text] = /^(\w+)\+?=(.*)$/s.exec(arg.text) ?? [];
  const value = text === undefined ? state.variables.get(name) : { ...arg, text };
  const doubt = doubtAboutVariable(analysis, name, value, exported);
  if (doubt) doubts.push(doubt);
  return withVariable(state, name);
}

function runProgram(
  run: ProgramRun,
  { arg, rest = [], flag }: Reading,
  wrapper: string,
  moved: State,
): State | undefined {
  const { analysis } = run;
  const base = baseName(wrapper);
  let args = [arg, ...rest];
  const inner: ProgramRun = { ...run, doubts: [] };
  if (base === 'env' || base === 'sudo') {
    const end = args.findIndex(({ text, unknown }) => !text.includes('=') || unknown === 'many');
    for (const assignment of end < 0 ? args : args.slice(0, end)) setVariable(inner, assignment, true);
    args = end < 0 ? [] : args.slice(end);
  }
  if (flag || base === 'xargs') {
    const placeholder = (word: Arg): Arg => (word.text.includes('{}') ? { ...ANY_WORDS, source: word.source } : word);
    args = flag ? args.map(placeholder) : [...args.map(placeholder), ANY_WORDS];
  }
  const isDirect = !flag && base !== 'xargs';
  const state = flag?.endsWith('dir') ? { ...moved, lost: true } : moved;
  const input = isDirect ? run.input : undefined;
  const outcome = analysis.nested(() => invoke(analysis, { args, state, input, doubts: inner.doubts }));
  return RUNS_IN_THIS_SHELL.has(wrapper) ? settled(outcome) : undefined;
}

function runLine(run: ProgramRun, { arg, rest = [], flag }: Reading, name: string, moved: State): State | undefined {
  const words = [arg, ...rest];
  if (words.some(({ glob, unknown }) => glob || unknown))
    run.doubts.push({ why: 'its command is known only when it runs' });
  const line = words.map(({ text, source, unknown }) => (unknown ? source : text)).join(' ');
  const outcome = run.analysis.run(line, { ...moved, variables: NO_VARIABLES }, flag ? undefined : run.input);
  return RUNS_IN_THIS_SHELL.has(name) ? settled(outcome) : undefined;
}

function commandTargets(
  { analysis, program, position, doubts, reads }: ProgramRun,
  leading: Arg[],
  moved: State,
): Target[] {
  const words: string[] = [];
  for (const { text, unknown, expanded } of leading.slice(0, MAX_WORDS)) {
    if (words.length > 0 && (unknown || expanded || text.length > MAX_WORD_CHARS)) break;
    words.push(words.length > 0 ? text.toWellFormed() : shown(text));
  }
  const doubt = doubts.find(({ expanded }) => !expanded) ?? doubts[0];
  const target: Target = {
    kind: 'command',
    value: position.program ?? '',
    words,
    ...(doubt && { opaque: doubt.why.toWellFormed() }),
    ...(doubt?.expanded && { expanded: true }),
    ...(program.isUnknown && { unknown_program: true }),
    ...(reads.size > 0 && { reads: [...reads] }),
    param: position.param,
    effect: strongest([program.effect, ...doubts.map(({ effect = 'send' }) => effect)]),
  };
  if (!program.project) return [target];
  const resolved = (cwd?: string): string =>
    ifValid(() => parsePath('.', { ...analysis.context.place, cwd }).value) ?? '';
  return [...moved.cwds.map(resolved), ...(moved.lost ? [''] : [])].map((cwd) => ({ ...target, cwd }));
}
