import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { extract } from 'tar';
import { ZonegateError } from '../../util/errors.js';
import { MINUTE } from '../../util/time.js';

/** Text by relative file name. */
export type Sources = Record<string, string>;

/** An error as `opa` prints it in JSON. */
export interface OpaError {
  message: string;
  location?: { file: string; row: number };
  details?: { oneOf?: unknown[] };
}

const HOW_TO_GET =
  'Install OPA 1.0 or later (https://www.openpolicyagent.org/docs#1-download-opa) on your PATH, or name it in $ZONEGATE_OPA';

/** There is no `opa` that will do. */
export class NoOpa extends ZonegateError {
  constructor(why: string) {
    super('not_found', `Rego needs the opa program, and ${why}. ${HOW_TO_GET}`);
  }
}

/** The `opa` program, at work on copies of some sources. Their paths end up in a module, so they are relative. */
export class Opa {
  readonly #program = process.env.ZONEGATE_OPA || 'opa';
  readonly #scratch = mkdtempSync(join(tmpdir(), 'zonegate-opa-'));
  readonly #sources = join(this.#scratch, 'sources');

  /** Throws `NoOpa` if the program is missing or too old. */
  static use<Result>(sources: Sources, work: (opa: Opa) => Result): Result {
    const opa = new Opa();
    try {
      opa.#checkVersion();
      opa.add(sources);
      return work(opa);
    } finally {
      rmSync(opa.#scratch, { recursive: true });
    }
  }

  add(sources: Sources): void {
    for (const [name, text] of Object.entries(sources)) {
      mkdirSync(dirname(join(this.#sources, name)), { recursive: true });
      writeFileSync(join(this.#sources, name), text);
    }
  }

  remove(name: string): void {
    rmSync(join(this.#sources, name));
  }

  /** Writes a file that is not among the sources, and gives its path. */
  aside(name: string, text: string): string {
    writeFileSync(join(this.#scratch, name), text);
    return join(this.#scratch, name);
  }

  /** What a command prints, on standard output or else on standard error. */
  run(...args: string[]): { ok: boolean; output: string } {
    const options = { cwd: this.#sources, encoding: 'utf8', maxBuffer: Infinity, timeout: 5 * MINUTE } as const;
    const program = this.#program.includes('/') ? resolve(this.#program) : this.#program;
    const { status, stdout, stderr, error } = spawnSync(program, args, options);
    if (error) throw new ZonegateError('unavailable', `opa ${args[0]} failed: ${error.message}`);
    return { ok: status === 0, output: (stdout || stderr).trim().replaceAll('\t', '  ') };
  }

  /** The same, for a command that reports in JSON. */
  report<Result>(command: string, ...args: string[]): { result?: Result; errors: OpaError[] } {
    const { ok, output } = this.run(command, '--format=json', ...args);
    if (ok) return { result: output ? JSON.parse(output) : undefined, errors: [] };
    return { errors: output.startsWith('{') ? JSON.parse(output).errors : [{ message: output }] };
  }

  /** Compiles all the sources into one Wasm module, in base64. */
  wasm(...args: string[]): string {
    const file = join(this.#scratch, 'bundle.tar.gz');
    const { ok, output } = this.run('build', '--target=wasm', `--output=${file}`, ...args, '.');
    if (!ok) throw new ZonegateError('invalid_file', output);
    extract({ file, cwd: this.#scratch, sync: true }, ['/policy.wasm']);
    return readFileSync(join(this.#scratch, 'policy.wasm'), 'base64');
  }

  #checkVersion(): void {
    const { stdout, error } = spawnSync(this.#program, ['version'], { encoding: 'utf8', timeout: MINUTE });
    if (error) throw new NoOpa(`"${this.#program}" cannot be run`);
    const [, version] = /^Version: v?(\d\S*)/m.exec(stdout) ?? [];
    if (version === undefined) throw new NoOpa(`"${this.#program}" is something else`);
    if (Number.parseInt(version, 10) < 1) throw new NoOpa(`version ${version} is too old`);
  }
}
