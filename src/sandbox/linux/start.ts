import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { andNothingElse } from '../inherited.js';
import { type Launch, onMessage } from '../messages.js';
import { DESCRIPTOR, openExactly } from './descriptors.js';
import { seccompFilter } from './seccomp.js';

/**
 * Starts a command. `hasRun` tells its own failure from bubblewrap's.
 *
 * @param onStart Is given the command's id in the session's list of processes.
 */
export function startBubblewrap(
  { program, args, env }: Launch,
  { options, sources }: NonNullable<Launch['bubblewrap']>,
  onStart: (pid: number) => void,
): { child: ChildProcess; hasRun: Promise<boolean> } {
  const opened = sources.map(openExactly);
  const stdio = andNothingElse<number | 'pipe'>([0, 1, 2, 'pipe', 'pipe', 'pipe', ...opened]);
  // Detached, so that a terminal's Ctrl-C reaches the command once, and does not end the programs that wait for it.
  const child = spawn(program, args, { env, detached: true, stdio });
  for (const descriptor of opened) closeSync(descriptor);

  // A failure to write shows as bubblewrap's failure to start.
  const pipe = (descriptor: number): Duplex => (child.stdio.at(descriptor) as Duplex).on('error', () => {});
  const give = (descriptor: number, content: string | Buffer): void => {
    const stream = pipe(descriptor);
    stream.end(content, () => stream.destroy());
  };
  give(DESCRIPTOR.options, options.map((option) => `${option}\0`).join(''));
  give(DESCRIPTOR.filter, seccompFilter());

  const status = pipe(DESCRIPTOR.status);
  const hasRun = new Promise<boolean>((resolve) => {
    status.on('close', () => resolve(false));
    onMessage(status, (report: { 'child-pid'?: number; 'exit-code'?: number }) => {
      if (report['child-pid']) onStart(report['child-pid']);
      if (report['exit-code'] !== undefined) resolve(true);
    });
  });
  return { child, hasRun };
}
