import { kindFromName } from '../guess.js';
import { type Doubt, unknownWord } from './analysis.js';
import { readInPlaceSed } from './bsd.js';
import { type Grammar, grammarOf, UNDECLARED } from './grammar.js';
import type { Meaning, Program } from './program.js';
import type { Reading } from './reading.js';
import type { Arg } from './state.js';

const FLAG = /^(?:--[A-Za-z0-9]|-[^-\s])/;
const NUMBER = /^-\d+$/;
// Such as `-7`, `-1day` and `-100k`.
const NEGATIVE_AMOUNT = /^-\d[\w ]*$/;
const endsCommand = (arg: Arg, before?: Arg): boolean =>
  arg.text === ';' || (arg.text === '+' && before?.text === '{}');

/** Reads a program's flags in the manner of getopt. */
export class Options {
  readonly readings: Reading[] = [];
  readonly doubts: Doubt[] = [];
  /** A flag was met that the declaration lacks. */
  hasUndeclared = false;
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
    this.doubts.push(unknownWord(arg));
  }

  /** Reads the flag `arg`, and as many of the following words as belong to it. */
  readFlag(arg: Arg): void {
    const { text } = arg;
    const { flags, clusters } = this.grammar;
    if (NUMBER.test(text) && !arg.unknown && flags.has('-<n>')) return;
    if (text === '--help' && !arg.unknown && this.next === this.args.length && !flags.has(text)) return;
    const equals = text.indexOf('=');
    const name = equals < 0 ? text : text.slice(0, equals);
    const isLong = text.startsWith('--') || !clusters || (flags.has(name) && (name.length > 2 || equals < 0));
    if (arg.unknown === 'many' || (arg.unknown && isLong && equals < 0 && name.length !== 2)) this.unknown(arg);
    if (!isLong || (arg.unknown && text.length === 2)) {
      this.readCluster(arg);
      return;
    }
    const value = equals < 0 ? undefined : { ...arg, text: text.slice(equals + 1) };
    const meaning = (value && flags.get(`${name}=`)) ?? flags.get(name);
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
      if (!meaning && !/[\w#@?]/.test(text.charAt(index))) break;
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
    const arg = attached ?? this.readValue(flag, meaning);
    if (!arg) return;
    if (arg.unknown === 'many') this.unknown(arg);
    const rest = kind === 'program' ? this.readCommand() : undefined;
    this.readings.push({ meaning: kind === 'switch' ? { kind: 'local' } : meaning, arg, flag, rest });
  }

  /** The next word, if it belongs to the flag. */
  private readValue(flag: string, { kind, attached, dashed }: Meaning): Arg | undefined {
    const word = this.args[this.next];
    if (!word || kind === 'switch') return undefined;
    const isEmpty = word.text === '' && !word.unknown;
    if (attached && kind === 'suffix') {
      readInPlaceSed(this.args.slice(this.next), this.readings, this.doubts);
      if (isEmpty) this.next++;
    } else if (attached && isEmpty) {
      this.doubts.push({ why: `programs differ on whether an empty word belongs to ${flag}` });
    }
    if (attached) return undefined;
    // If some version takes no value here, the word is a flag that nothing has judged.
    if (!dashed && FLAG.test(word.text) && !NEGATIVE_AMOUNT.test(word.text)) {
      this.doubts.push({ why: `the value of ${flag} looks like a flag` });
    }
    this.next++;
    return word;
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
    this.hasUndeclared = true;
    // It may do anything, and may take the next word, so that those after it are misread too.
    if (!this.grammar.guessed) this.doubts.push({ why: `the flag ${flag.slice(0, 60)} is not declared` });
    const following = mayTakeNext ? this.args[this.next] : undefined;
    if (attached) {
      this.readings.push({ meaning: UNDECLARED, arg: attached, flag });
    } else if (following && !this.isFlag(following) && kindFromName(flag)) {
      this.readings.push({ meaning: UNDECLARED, arg: following, flag });
      if (this.program.operands === undefined && !following.unknown) this.next++;
    }
  }
}
