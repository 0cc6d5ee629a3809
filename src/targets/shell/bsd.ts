// The tools of macOS and the BSDs read some words differently from GNU's. Such words are judged both ways.
import type { Doubt } from './analysis.js';
import { type Grammar, operandsOf } from './grammar.js';
import { afterSedFilters } from './languages.js';
import type { Meaning, Program } from './program.js';
import type { Reading } from './reading.js';
import type { Arg } from './state.js';

const LOCAL: Meaning = { kind: 'local' };
const PLAIN_PATH = /^[\w./-]+$/;
// A file's name as a script whose end cannot be told: `s` or `y` with a letter for a delimiter, or a `\cREGEXc` address.
const UNUSUAL_COMMAND = /^\\|^[sy](.)(?:(?!\1).)*\1(?:(?!\1).)*\1(?:[gpiI\d]*w|(?<=[\\[].*)|.*[;\s])/s;

/** Their flags end at the first operand, so in `head a -n b` the word `b` is a file too. */
export function valuesAsOperands(
  { program, grammar }: { program: Program; grammar: Grammar },
  values: Arg[],
): Reading[] {
  const kind = operandsOf(program).at(-1)?.kind;
  const takesFiles = grammar.clusters && (kind === 'input' || kind === 'path' || kind === 'output');
  return takesFiles ? values.filter(({ unknown }) => !unknown).map((arg) => ({ meaning: LOCAL, arg })) : [];
}

/**
 * BSD sed takes the word after a bare `-i` for the suffix of its backups, and the one after that for the script.
 * To GNU sed they are the script and a file.
 */
export function readInPlaceSed(words: Arg[], readings: Reading[], doubts: Doubt[]): void {
  const [suffix, script, file] = words;
  if (!suffix || !script) return;
  if (suffix.text.startsWith('-')) {
    // Once it has its script, what follows a later `-e` is a file.
    const later = words.filter(
      ({ text }, index) => index > 1 && words[index - 1]?.text === '-e' && PLAIN_PATH.test(text),
    );
    for (const arg of later) readings.push({ meaning: LOCAL, arg });
    return;
  }
  if (suffix.text === '') {
    readings.push({ meaning: LOCAL, arg: script });
    return;
  }
  const command = afterSedFilters(script.text);
  if (UNUSUAL_COMMAND.test(command) || script.text.startsWith('-') || (file && /^[a-z]+$/i.test(suffix.text))) {
    doubts.push({ why: 'BSD sed takes the word after -i for a suffix, and the next for its script' });
  } else if (/^[rw]/.test(command)) {
    const meaning: Meaning = command.startsWith('w') ? { kind: 'output' } : { ...LOCAL, effect: 'read' };
    readings.push({ meaning, arg: { ...script, text: command.slice(1).trimStart() } });
  }
}
