/** One word, as a program would receive it. */
export interface Arg {
  /** Its value or, if it is `unknown`, the start of it. */
  text: string;
  /** As it stands in the command line. */
  source: string;
  /** Only the running shell could tell. It comes to `one` word, or to any number. */
  unknown?: 'one' | 'many';
  /** It was worked out from a glob, braces, a variable or a substitution. */
  expanded?: boolean;
  /** It is one of a glob's matches, which may change before the command runs. */
  glob?: boolean;
}

export function literal(text: string): Arg {
  return { text, source: text };
}

/** What a command reads or prints, or nothing if that cannot be known. */
export type Stream = string | undefined;

/** What is known of the shell at one point of a script. */
export interface State {
  /** Every folder that it may be in. One is `undefined` if the call has no cwd. */
  cwds: (string | undefined)[];
  /** It may also be in a folder that is not among them. */
  lost: boolean;
  variables: ReadonlyMap<string, Arg>;
}

export interface ShellOutcome {
  ok: State;
  failed: State;
  output?: Stream;
}

// With these bounds, each command takes the same time however long the script before it is.
const MAX_CWDS = 16;
const MAX_VARIABLES = 64;

export const NO_VARIABLES: State['variables'] = new Map();

export function either(state: State): ShellOutcome {
  return { ok: state, failed: state };
}

export function settled({ ok, failed }: ShellOutcome): State {
  return merge(failed, ok);
}

export function movedTo(state: State, folders: State['cwds'], lost: boolean): State {
  const cwds = [...new Set(folders)];
  return { ...state, cwds: cwds.slice(0, MAX_CWDS), lost: lost || cwds.length > MAX_CWDS };
}

/** What holds whichever of two ways the script took. A variable stays only if one assignment serves both. */
export function merge(a: State, b: State): State {
  if (a === b) return a;
  const shared = ([name, value]: [string, Arg]): boolean => b.variables.get(name) === value;
  const variables = a.variables === b.variables ? a.variables : new Map([...a.variables].filter(shared));
  const lost = a.lost || b.lost;
  const both = a.cwds === b.cwds ? { ...a, lost } : movedTo(a, [...a.cwds, ...b.cwds], lost);
  // Answers are cached by the identity of the list, so an unchanged list must stay the same object.
  return { cwds: both.cwds.length > a.cwds.length ? both.cwds : a.cwds, lost: both.lost, variables };
}

/** Sets a variable, or without `value` forgets it. */
export function withVariable(state: State, name: string, value?: Arg): State {
  const isKnown = value && !value.unknown && value.text !== '' && state.variables.size < MAX_VARIABLES;
  if (!isKnown && !state.variables.has(name)) return state;
  const variables = new Map(state.variables);
  if (isKnown) variables.set(name, { ...value });
  else variables.delete(name);
  return { ...state, variables };
}
