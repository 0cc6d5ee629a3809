/** What Claude Code hands to its shell prefix: a preamble, `eval 'LINE'`, and a step that saves the folder. */
export interface WrappedLine {
  line: string;
  preamble: string;
  /** The user's functions and aliases, which the preamble reads. */
  snapshot: string | undefined;
  /** Where the last step writes the folder, so that a `cd` lasts. */
  cwdFile: string;
}

const WORD = String.raw`(?:'[^']*'|"'"|\\'|[\w@%+=:,./-])+`;
const EVAL = ' && eval ';
const ENDING = new RegExp(String.raw`^(${WORD})(?: < /dev/null)? && pwd -P >\| (${WORD})$`);
const SNAPSHOT = new RegExp(`^source (${WORD}) `);

const unquoted = (word: string): string => word.replace(/'([^']*)'|"'"|\\'/g, (_, inside) => inside ?? "'");

/** Gives nothing for any other form. Only the first `eval` counts, since a later one could be the model's own text. */
export function unwrap(script: string): WrappedLine | undefined {
  const start = script.indexOf(EVAL);
  const [, line, cwdFile] = (start >= 0 && ENDING.exec(script.slice(start + EVAL.length))) || [];
  if (line === undefined || cwdFile === undefined) return undefined;
  const snapshot = SNAPSHOT.exec(script)?.[1];
  return {
    line: unquoted(line),
    preamble: script.slice(0, start),
    snapshot: snapshot && unquoted(snapshot),
    cwdFile: unquoted(cwdFile),
  };
}
