import type { ExecOptions } from '../sandbox/exec.js';

const FLAGS = new Map<string, keyof ExecOptions>([
  ['--session', 'session'],
  ['--tool', 'tool'],
  ['--connection', 'connection'],
]);

/** Reads the usual form of `exec`, which starts before every command. Any other is left to the parser, which is slow to load. */
export function parsePlainExec(args: string[]): { line: string; options: ExecOptions } | undefined {
  const line = args.at(-1);
  if (line === undefined || args.at(-2) !== '--' || args.length % 2 !== 0) return undefined;
  const options: ExecOptions = {};
  for (let index = 0; index < args.length - 2; index += 2) {
    const name = FLAGS.get(args[index] ?? '');
    if (!name) return undefined;
    options[name] = args[index + 1];
  }
  return { line, options };
}
