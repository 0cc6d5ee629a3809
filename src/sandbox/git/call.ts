import { spawn, spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { statusOf } from '../child.js';

const GLOBAL_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

/** The words after a subcommand. */
export interface Words {
  /** Takes flags as one string, such as `-f --force`. */
  has(flags: string): boolean;
  value(flags: string): string | undefined;
  operands: string[];
  /** What follows `--`, if that is there. */
  paths: string[] | undefined;
}

/** One call of git, and the means to question the repository that it is for. */
export class GitCall {
  readonly subcommand: string;
  readonly args: string[];
  /** Its standard input, once that has been read. */
  input: Buffer | undefined;
  readonly #globals: string[];

  constructor(
    private readonly program: string,
    words: string[],
  ) {
    let at = 0;
    while (words[at]?.startsWith('-')) at += GLOBAL_WITH_VALUE.includes(words[at] ?? '') ? 2 : 1;
    this.#globals = words.slice(0, at);
    [this.subcommand = '', ...this.args] = words.slice(at);
  }

  /** @param withValue The flags that take the next word. */
  words(withValue = ''): Words {
    const bare = (flags: string): string[] => flags.split(/\s+/).map((flag) => flag.replace(/^-+/, ''));
    const options = Object.fromEntries(
      bare(withValue).map((name) => [name, { type: 'string' as const, ...(name.length === 1 && { short: name }) }]),
    );
    const { tokens, values } = parseArgs({ args: this.args, options, strict: false, tokens: true });
    const end = tokens.find(({ kind }) => kind === 'option-terminator')?.index;
    const given = (flags: string): unknown[] => bare(flags).flatMap((name) => values[name] ?? []);
    return {
      has: (flags) => given(flags).length > 0,
      value: (flags) => given(flags).find((value) => typeof value === 'string'),
      operands: tokens.flatMap((token) =>
        token.kind === 'positional' && token.index < (end ?? Number.POSITIVE_INFINITY) ? token.value : [],
      ),
      paths: end === undefined ? undefined : this.args.slice(end + 1),
    };
  }

  /** The output of another git command. It is empty if that fails, as the call itself then will. */
  ask(...args: string[]): string {
    return this.#question(args).stdout.replace(/\n$/, '');
  }

  /** The same, for what it says on stderr. */
  complaint(...args: string[]): string {
    return this.#question(args).stderr;
  }

  #question(args: string[]): { stdout: string; stderr: string } {
    return spawnSync(this.program, [...this.#globals, '-c', 'diff.relative=false', ...args], {
      env: { ...process.env, LC_ALL: 'C' },
      input: this.input ?? '',
      encoding: 'utf8',
      maxBuffer: Number.POSITIVE_INFINITY,
    });
  }

  /** The same, for output that `-z` has split. */
  list(...args: string[]): string[] {
    return this.ask(...args)
      .split('\0')
      .filter(Boolean);
  }

  /** The absolute path that `git rev-parse` gives for these flags. */
  path(...flags: string[]): string {
    return this.ask('rev-parse', '--path-format=absolute', ...flags);
  }

  /** The id of the commit or tree with this name. */
  resolve(name: string | undefined): string | undefined {
    if (!name) return undefined;
    const id = this.ask('rev-parse', '--quiet', '--verify', '--end-of-options', name === '-' ? '@{-1}' : name);
    // `a...b` names their merge base.
    return (name.includes('...') ? this.ask('rev-parse', name).split('^')[1] : id) || undefined;
  }

  /** Runs the call itself, and gives its status. */
  run(env: NodeJS.ProcessEnv = {}): Promise<number> {
    const child = spawn(this.program, [...this.#globals, this.subcommand, ...this.args], {
      env: { ...process.env, ...env },
      stdio: [this.input ? 'pipe' : 'inherit', 'inherit', 'inherit'],
    });
    child.stdin?.on('error', () => {}).end(this.input);
    return statusOf(child, (signal) => child.kill(signal));
  }
}
