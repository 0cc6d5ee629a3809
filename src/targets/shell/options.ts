import { kindFromName } from '../guess.js';
import { type Doubt, unknownWord } from './analysis.js';
import { type Grammar, grammarOf, isHarmless, UNDECLARED } from './grammar.js';
import type { Meaning, Program } from './program.js';
import type { Arg } from './state.js';

/** A word, and what it means to its program. */
export interface Reading {
  meaning: Meaning;
  arg: Arg;
  /** The flag that it is the value of. */
  flag?: string;
  /** For a `program`, its arguments. For the `last` operand, those before it. */
  rest?: Arg[];
}

const FLAG = /^(?:--[A-Za-z0-9]|-[^-\s])/;
const endsCommand = (arg: Arg, before?: Arg): boolean =>
  arg.text === ';' || (arg.text === '+' && before?.text === '{}');

/** Reads a program's flags in the manner of getopt. */
export class Options {
  readonly readings: Reading[] = [];
  readonly doubts: Doubt[] = [];
  /** A flag was met that the declaration lacks. */
  hasUndeclared = false;
  pastSubcommands = false;
  /** Where the next word is. */
  next = 0;
  program: Program;
  grammar: Grammar;

  constructor(
    program: Program,
    readonly args: Arg[],
  ) {
    this.program = program;
    this.grammar = grammarOf(program);
  }

  enter(subcommand: Program): void {
    this.program = { project: this.program.project, ...subcommand };
    this.grammar = grammarOf(subcommand);
    this.hasUndeclared = false;
  }

  isFlag({ text }: Arg): boolean {
    return FLAG.test(text) || this.grammar.flags.has(text);
  }

  unknown(arg: Arg): void {
    this.doubts.push(unknownWord(arg, this.grammar.ceiling));
  }

  /** Reads the flag `arg`, and as many of the following words as belong to it. */
  readFlag(arg: Arg): void {
    const { text } = arg;
    const { flags, clusters } = this.grammar;
    const equals = text.indexOf('=');
    const name = equals < 0 ? text : text.slice(0, equals);
    const isLong = text.startsWith('--') || !clusters || (flags.has(name) && (name.length > 2 || equals < 0));
    if (arg.unknown === 'many' || (arg.unknown && isLong && equals < 0 && name.length !== 2)) this.unknown(arg);
    if (!isLong || (arg.unknown && text.length === 2)) {
      this.readCluster(arg);
      return;
    }
    const value = equals < 0 ? undefined : { ...arg, text: text.slice(equals + 1) };
    const meaning = flags.get(name);
    if (meaning) this.readDeclared(name, meaning, value);
    else this.readUndeclared(name, value);
  }

  private readCluster(arg: Arg): void {
    const { text } = arg;
    let undeclaredAt = 0;
    for (let index = 1; index < text.length; index++) {
      const name = `-${text[index]}`;
      const meaning = this.grammar.flags.get(name);
      if (meaning && meaning.kind !== 'switch') {
        const value = text.slice(index + 1);
        // If `-e"$x"` comes to just `-e`, it takes the next word.
        if (arg.unknown && !value) this.unknown(arg);
        this.readDeclared(name, meaning, value || arg.unknown ? { ...arg, text: value } : undefined);
        if (undeclaredAt) this.readUndeclared(`-${text[undeclaredAt]}`, undefined, false);
        return;
      }
      if (meaning) this.readDeclared(name, meaning, undefined);
      else undeclaredAt ||= index;
      if (!/[\w#@?]/.test(text.charAt(index))) break;
    }
    if (arg.unknown) this.unknown(arg);
    if (!undeclaredAt) return;
    // It may be `-to=value`, or `-ovalue`, or just letters.
    const [, name, value = text.slice(undeclaredAt + 1)] = /^(-[\w-]+)=(.*)$/s.exec(text) ?? [];
    const isValue = name !== undefined || /[/@:.~]/.test(value);
    this.readUndeclared(
      name ?? (isValue ? `-${text[undeclaredAt]}` : text),
      isValue ? { ...arg, text: value } : undefined,
    );
  }

  private readDeclared(flag: string, meaning: Meaning, attached: Arg | undefined): void {
    const { implies, opaque, kind } = meaning;
    if (implies) {
      const effect = this.program.effect === 'send' ? 'send' : (implies.effect ?? this.program.effect);
      this.program = { ...this.program, ...implies, effect };
    }
    if (opaque) this.doubts.push({ why: `${flag}: ${opaque}` });
    // BSD sed takes the empty suffix of `-i ''` as a word.
    const takesNext = kind !== 'switch' && (!meaning.attached || this.args[this.next]?.source.match(/^(?:''|"")$/));
    const arg = attached ?? (takesNext ? this.args[this.next++] : undefined);
    if (!arg) return;
    if (arg.unknown === 'many') this.unknown(arg);
    const rest = kind === 'program' ? this.readCommand() : undefined;
    this.readings.push({ meaning: kind === 'switch' ? { kind: 'local' } : meaning, arg, flag, rest });
  }

  /** The arguments of `find -exec`. */
  private readCommand(): Arg[] {
    const rest: Arg[] = [];
    for (let arg = this.args[this.next++]; arg && !endsCommand(arg, rest.at(-1)); arg = this.args[this.next++]) {
      if (arg.unknown || arg.glob) this.unknown(arg);
      rest.push(arg);
    }
    return rest;
  }

  private readUndeclared(flag: string, attached: Arg | undefined, mayTakeNext = true): void {
    const { program, grammar } = this;
    this.hasUndeclared = true;
    // Before a subcommand, the flag might take the word that looks like one.
    const isStrict = grammar.subcommands.size > 0 ? !this.pastSubcommands : program.switches !== undefined;
    if (isStrict || this.abbreviates(flag)) {
      this.doubts.push({ why: `the flag ${flag.slice(0, 60)} is not declared` });
    }
    const following = mayTakeNext ? this.args[this.next] : undefined;
    if (attached) {
      this.readings.push({ meaning: UNDECLARED, arg: attached, flag });
    } else if (following && !this.isFlag(following) && kindFromName(flag)) {
      this.readings.push({ meaning: UNDECLARED, arg: following, flag });
      if (program.operands === undefined && !following.unknown) this.next++;
    }
  }

  private abbreviates(flag: string): boolean {
    const matters = (meaning: Meaning): boolean =>
      Boolean(meaning.opaque || meaning.implies) || (meaning.kind !== 'switch' && !isHarmless(meaning, this.program));
    return this.shortFor(flag).some(matters);
  }

  /** Most programs accept `--out` for `--output`. */
  shortFor(flag: string): Meaning[] {
    if (!flag.startsWith('--')) return [];
    return [...this.grammar.flags].flatMap(([name, meaning]) => (name.startsWith(flag) ? meaning : []));
  }
}
