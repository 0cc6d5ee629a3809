import type { Assignment, CommandArgument, HereDoc, Word, WordPart } from 'unbash';
import { trimEnd } from '../kinds/text.js';
import type { Analysis } from './analysis.js';
import { type Outputs, runExpansions } from './expansions.js';
import { escapeGlob, isGlob, matchGlob, unescapeGlob } from './glob.js';
import type { Arg, State, Stream } from './state.js';
import { refuseZshExpansion } from './zsh.js';

/** A word before globbing. In its `patterns`, one for each choice of braces, whatever was quoted is escaped. */
interface Field extends Omit<Arg, 'text' | 'source'> {
  patterns: string[];
}

interface Scope {
  analysis: Analysis;
  state: State;
  outputs: Outputs;
}

const MAX_BRACE_WORDS = 256;
const COMMON_ESCAPE = /\\(?:[abefnrtv\\'"]|x[0-7][\da-f]|[01][0-7]{2})/g;
const PIPE_OF_SUBSTITUTION = '/dev/fd/63';

/** The words that a program receives for one word of its command line. */
export function expandWord(analysis: Analysis, word: CommandArgument, state: State): Arg[] {
  const source = word.text;
  if (word.type === 'Assignment') {
    const value = expandValue(analysis, word, state);
    return [{ ...value, text: `${word.name}=${value.text}`, source }];
  }
  if (!word.parts && !/[~*?[$]|^=/.test(source)) return [{ text: word.value, source }];
  const { patterns, ...marks } = fieldOf(analysis, word, state, false);
  return patterns.flatMap((spelled): Arg[] => {
    const pattern = withHome(analysis, spelled);
    if (pattern === undefined) return [{ text: '', source, unknown: marks.unknown ?? 'one' }];
    const arg = { ...marks, text: unescapeGlob(pattern), source };
    if (!isGlob(pattern))
      return pattern === '' && marks.expanded && !marks.unknown ? [{ ...arg, unknown: 'many' }] : [arg];
    const matches = marks.unknown ? undefined : matchGlob(analysis, pattern, state);
    if (!matches) return [{ text: '', source, unknown: 'many' }];
    // The `?` of an unquoted URL matches nothing.
    if (matches.length === 1 && matches[0] === arg.text && /^\w+:\/\//.test(pattern)) return [arg];
    return matches.map((text) => ({ text, source, expanded: true, glob: true }));
  });
}

/** The value of an assignment or a here-string, which is neither split nor globbed. */
export function expandValue(analysis: Analysis, node: Assignment | Word, state: State): Arg {
  const word = node.type === 'Word' ? node : node.value;
  const unknown: Arg = { text: '', source: node.text, unknown: 'one' };
  if (word.type === 'ArrayValue' || (node.type === 'Assignment' && (node.append || node.index))) {
    runExpansions(analysis, node, state);
    return unknown;
  }
  const { patterns, ...marks } = fieldOf(analysis, word, state, true);
  const pattern = word.text.includes(':~') ? undefined : withHome(analysis, patterns[0] ?? '');
  return pattern === undefined ? unknown : { ...marks, text: unescapeGlob(pattern), source: node.text };
}

export function expandHereDoc(analysis: Analysis, { body, delimiter, operator }: HereDoc, state: State): Stream {
  const stripsTabs = operator === '<<-';
  let text = body.text;
  if (!delimiter?.quoted) refuseBrokenExpansion(analysis, text);
  if (body.parts) {
    const field: Field = { patterns: [''] };
    append(field, body.parts, true, { analysis, state, outputs: runExpansions(analysis, body, state) });
    if (field.unknown || field.glob || (stripsTabs && field.expanded)) return undefined;
    text = unescapeGlob(field.patterns.join(''));
  } else if (!delimiter?.quoted) {
    refuseZshExpansion(analysis, text);
    text = text.replace(/\\(?:\n|([$`\\]))/g, '$1');
  }
  return stripsTabs ? text.replace(/(^|\n)\t+/g, '$1') : text;
}

/** Bash joins continued lines before it looks for expansions, and the parser does not always do so. */
function refuseBrokenExpansion(analysis: Analysis, source: string): void {
  if (/\$\w*\\\n\S/.test(source)) analysis.opaque(source, 'an expansion runs on over the end of a line');
}

function fieldOf(analysis: Analysis, word: Word, state: State, isWhole: boolean): Field {
  const unquoted = word.parts?.map(({ type, text }) => (type === 'SingleQuoted' ? "''" : text)).join('');
  refuseBrokenExpansion(analysis, unquoted ?? word.text);
  if (!word.parts) {
    refuseZshExpansion(analysis, word.text);
    return { patterns: [word.text] };
  }
  const field: Field = { patterns: [''] };
  const scope = { analysis, state, outputs: runExpansions(analysis, word, state) };
  for (const [index, part] of word.parts.entries()) {
    if (part.type === 'Literal' || (part.type === 'Glob' && !/[$`'"{]/.test(part.text))) extend(field, [part.text]);
    else if (part.type !== 'BraceExpansion') append(field, [part], isWhole, scope);
    else if (isWhole && !part.parts) extend(field, [part.text]);
    // Braces come first, so `$a{b,c}` names the variables `ab` and `ac`.
    else if (isWhole || word.parts[index - 1]?.type === 'SimpleExpansion') Object.assign(field, ANYTHING);
    else appendBraces(field, part.text, analysis);
  }
  return field;
}

const ANYTHING: Field = { patterns: [''], unknown: 'many' };

function extend(field: Field, choices: string[]): void {
  if (!field.unknown) field.patterns = field.patterns.flatMap((start) => choices.map((choice) => start + choice));
}

function append(field: Field, parts: readonly WordPart[], isQuoted: boolean, scope: Scope): void {
  for (const part of parts) {
    const isPlain = part.type === 'AnsiCQuoted' && !part.text.replace(COMMON_ESCAPE, '').includes('\\');
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || isPlain) {
      extend(field, [quote(part.value, field)]);
    } else if (part.type === 'DoubleQuoted') {
      append(field, part.parts, true, scope);
    } else {
      const value = knownValue(part, scope);
      const cost = (value?.text.length ?? 0) * field.patterns.length;
      if (value && (isQuoted || !/[\s*?[\\]/.test(value.text)) && scope.analysis.affords(cost)) {
        extend(field, [quote(value.text, field)]);
        field.expanded = true;
        field.glob ||= value.glob;
      } else {
        const splits = isQuoted ? /^\$\{?[!\w]*\[?@|\$\{?@|\[@\]/.test(part.text) : part.type !== 'ArithmeticExpansion';
        field.unknown = splits ? 'many' : (field.unknown ?? 'one');
      }
    }
  }
}

/** Any quoting in it stops a leading `~` from being the home folder, as in `~"/a"` or `""~`. */
function quote(text: string, { patterns }: Field): string {
  return (patterns.some((start) => start === '' || start === '~') ? '\\\n' : '') + escapeGlob(text);
}

function knownValue(part: WordPart, { analysis, state, outputs }: Scope): Pick<Arg, 'text' | 'glob'> | undefined {
  if (part.text === '$HOME' || part.text === '${HOME}') return { text: analysis.context.place.files.home };
  if (part.type === 'SimpleExpansion') return state.variables.get(part.text.slice(1));
  if (part.type === 'ParameterExpansion') return state.variables.get(part.text.slice(2, -1));
  if (part.type === 'ProcessSubstitution') return { text: PIPE_OF_SUBSTITUTION };
  const output = outputs.get(part);
  return output === undefined ? undefined : { text: trimEnd(output, '\n') };
}

function appendBraces(field: Field, braces: string, analysis: Analysis): void {
  const choices = choicesIn(braces);
  const count = choices.length * field.patterns.length;
  const size = count * (braces.length + (field.patterns[0]?.length ?? 0));
  if (count === 0 || count > MAX_BRACE_WORDS || !analysis.affords(size)) {
    Object.assign(field, ANYTHING);
    return;
  }
  extend(field, choices);
  field.expanded = true;
}

/** Only plain lists and rising ranges are worked out. */
function choicesIn(braces: string): string[] {
  const [, from, to] = /^\{(0|[1-9]\d{0,2})\.\.([1-9]\d{0,2})\}$/.exec(braces) ?? [];
  if (from) return Array.from({ length: Number(to) - Number(from) + 1 }, (_, step) => String(Number(from) + step));
  return /^\{[^{}$`'"\\<>()]*\}$/.test(braces) && braces.includes(',') ? braces.slice(1, -1).split(',') : [];
}

/** Nothing for `~name`, `~+` and the like, nor for `=name`, which zsh replaces with the path of that program. */
function withHome({ context }: Analysis, pattern: string): string | undefined {
  if (!/^~|^=[^=]/.test(pattern)) return pattern;
  return /^~(?:\/|$)/.test(pattern) ? escapeGlob(context.place.files.home) + pattern.slice(1) : undefined;
}
