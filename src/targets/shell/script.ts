import {
  type AndOr,
  type Case,
  type Command,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
} from 'unbash';
import type { Analysis, Doubt } from './analysis.js';
import { checkArithmetic, runExpansions } from './expansions.js';
import { invoke } from './invoke.js';
import { redirect } from './redirects.js';
import {
  either,
  merge,
  NO_VARIABLES,
  type ShellOutcome,
  type State,
  type Stream,
  settled,
  withVariable,
} from './state.js';
import { assign, doubtAboutVariable } from './variables.js';
import { expandValue, expandWord } from './words.js';

type Node = PipelineNode | AndOr | CompoundList;

/** Follows every way through a script. */
export function runScript(analysis: Analysis, code: ParsedScript | string, state: State, input: Stream): ShellOutcome {
  const script = typeof code === 'string' ? parse(code) : code;
  const [error] = script.errors ?? [];
  if (error) analysis.opaque(typeof code === 'string' ? code : error.message, 'it does not parse as a shell command');
  return runList(analysis, script.commands, state, input);
}

/** Of several commands that share an input, any may have read a part of it before the next begins. */
function shared(input: Stream): Stream {
  return input === '' ? '' : undefined;
}

function runList(analysis: Analysis, list: readonly Statement[], state: State, input: Stream): ShellOutcome {
  return analysis.nested(() => {
    const isAlone = list.length === 1;
    let outcome = either(state);
    for (const { command, background } of list) {
      const before = settled(outcome);
      outcome = run(analysis, command, before, isAlone ? input : shared(input));
      if (background) outcome = either(before);
    }
    return isAlone ? outcome : { ...outcome, output: undefined };
  });
}

function run(analysis: Analysis, node: Node, state: State, input: Stream, followsPipe = false): ShellOutcome {
  switch (node.type) {
    case 'Command':
      return runCommand(analysis, node, state, input, followsPipe);
    case 'Pipeline':
      return runPipeline(analysis, node, state, input);
    case 'AndOr':
      return runAndOr(analysis, node, state, shared(input));
    case 'CompoundList':
      return runList(analysis, node.commands, state, input);
    case 'BraceGroup':
      return run(analysis, node.body, state, input);
    case 'Subshell':
      return { ...either(state), output: run(analysis, node.body, state, input).output };
    case 'Redirected': {
      const streams = redirect(analysis, node.redirects, state, input, followsPipe);
      for (const { why } of streams.doubts) analysis.opaque('a redirection', why);
      const { ok, failed } = run(analysis, node.command, state, streams.input);
      return { ok, failed: merge(failed, state) };
    }
    case 'If':
      return either(runIf(analysis, node, state, shared(input)));
    case 'Case':
      return either(runCase(analysis, node, state, shared(input)));
    case 'For':
      return either(runFor(analysis, node, state, shared(input)));
    case 'While':
      return either(
        repeat(analysis, node, state, (before) => {
          const tested = settled(run(analysis, node.clause, before, shared(input)));
          return merge(tested, settled(run(analysis, node.body, tested, shared(input))));
        }),
      );
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) checkArithmetic(analysis, part, state);
      return either(
        repeat(analysis, node, state, (before) => settled(run(analysis, node.body, before, shared(input)))),
      );
    case 'TestCommand':
    case 'ArithmeticCommand':
      runExpansions(analysis, node, state);
      return either(state);
    case 'Select':
      for (const word of node.wordlist ?? []) runExpansions(analysis, word, state);
      return runUnfollowed(analysis, `select ${node.name.text}`, node.body, state);
    case 'Coproc':
      return runUnfollowed(analysis, 'coproc', node.body, state);
    case 'Function':
      return runUnfollowed(analysis, `${node.name.text}()`, node.body, state);
  }
}

function runCommand(
  analysis: Analysis,
  node: Command,
  state: State,
  piped: Stream,
  followsPipe: boolean,
): ShellOutcome {
  const substitutions = analysis.substitutions;
  const args = (node.name ? [node.name, ...node.args] : node.args).flatMap((word) => expandWord(analysis, word, state));
  const doubts: Doubt[] = [];
  let assigned = state;
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue;
    const value = expandValue(analysis, item, assigned);
    const doubt = doubtAboutVariable(analysis, item.name, value, args.length > 0);
    if (doubt) doubts.push(doubt);
    assigned = assign(assigned, item.name, value);
  }
  // Shells differ on whether a command's redirections see its assignments, and on whether those outlast it.
  const common = merge(state, assigned);
  const streams = redirect(analysis, node.redirects, common, piped, followsPipe);
  for (const doubt of streams.doubts) doubts.push(doubt);
  if (args.length === 0) {
    for (const { why } of doubts)
      analysis.opaque(node.prefix.map((item) => ('text' in item ? item.text : '>')).join(' '), why);
    return either(node.redirects.length > 0 ? common : assigned);
  }
  const input = streams.replacesInput || analysis.substitutions === substitutions ? streams.input : shared(piped);
  if (streams.replacesInput && args.some(({ text }) => text === 'exec')) {
    analysis.opaque('exec', 'it changes the input of later commands');
  }
  const outcome = invoke(analysis, {
    args,
    state: common,
    input,
    doubts,
    isPiped: followsPipe && !streams.replacesInput,
  });
  return streams.divertsOutput ? { ...outcome, output: undefined } : outcome;
}

function runPipeline(analysis: Analysis, { commands, prefixes }: Pipeline, state: State, input: Stream): ShellOutcome {
  let outcome: ShellOutcome = { ...either(state), output: input };
  analysis.listings.contained(() => {
    for (const [index, command] of commands.entries()) {
      outcome = analysis.listings.passingOn(() => run(analysis, command, state, outcome.output, index > 0));
    }
  });
  if (commands.length === 1 && prefixes.every(({ type }) => type === 'Time')) return outcome;
  // Some shells run the last command of a pipeline themselves.
  return { ...either(merge(state, settled(outcome))), output: outcome.output };
}

function runAndOr(analysis: Analysis, { commands, operators }: AndOr, state: State, input: Stream): ShellOutcome {
  let outcome = either(state);
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    const { ok, failed } = run(analysis, command, operator === '||' ? outcome.failed : outcome.ok, input);
    outcome = {
      ok: operator === '||' ? merge(outcome.ok, ok) : ok,
      failed: operator === '&&' ? merge(outcome.failed, failed) : failed,
    };
  }
  return outcome;
}

function runIf(analysis: Analysis, node: If, state: State, input: Stream): State {
  const ends: State[] = [];
  let untaken = state;
  for (const branch of [node, ...node.elif]) {
    const { ok, failed } = run(analysis, branch.clause, untaken, input);
    ends.push(settled(run(analysis, branch.then, ok, input)));
    untaken = failed;
  }
  return ends.reduce(merge, node.else ? settled(run(analysis, node.else, untaken, input)) : untaken);
}

function runCase(analysis: Analysis, { word, items }: Case, state: State, input: Stream): State {
  runExpansions(analysis, word, state);
  let reached = state;
  for (const { pattern, body } of items) {
    for (const choice of pattern) runExpansions(analysis, choice, reached);
    reached = merge(reached, settled(run(analysis, body, reached, input)));
  }
  return reached;
}

function runFor(analysis: Analysis, node: For, state: State, input: Stream): State {
  const name = node.name.value;
  const values = node.wordlist?.flatMap((word) => expandWord(analysis, word, state)) ?? [];
  const doubt = doubtAboutVariable(analysis, name, undefined, false);
  if (doubt) analysis.opaque(`for ${name}`, doubt.why);
  const isUnrolled = values.length > 0 && analysis.affords((values.length - 1) * (node.end - node.pos));
  return repeat(
    analysis,
    node,
    withVariable(state, name),
    (before) =>
      (isUnrolled ? values : [undefined])
        .map((value) => settled(run(analysis, node.body, assign(before, name, value), input)))
        .reduce(merge),
    isUnrolled ? values.length : 1,
  );
}

/** Walks a loop until one more round would begin in no state that has not been walked. */
function repeat(analysis: Analysis, loop: Node, entry: State, round: (state: State) => State, copies = 1): State {
  let state = entry;
  // Each round is charged to the allowance, so that a loop cannot be walked without end.
  while (analysis.affords(copies * (loop.end - loop.pos))) {
    const after = merge(state, round(state));
    const hasMoved = !state.lost && (after.lost || after.cwds.length > state.cwds.length);
    if (!hasMoved && after.variables.size === state.variables.size) return after;
    state = { ...after, lost: after.lost || hasMoved };
  }
  const unknown = { ...state, lost: true, variables: NO_VARIABLES };
  return merge(unknown, round(unknown));
}

/** A body that runs at some other time, or on what is typed. What it names is still judged. */
function runUnfollowed(analysis: Analysis, source: string, body: Node, state: State): ShellOutcome {
  analysis.opaque(source, 'functions, coprocesses and menus are not followed');
  const unknown = { ...state, variables: NO_VARIABLES };
  analysis.nested(() => run(analysis, body, unknown, undefined));
  return either(unknown);
}
