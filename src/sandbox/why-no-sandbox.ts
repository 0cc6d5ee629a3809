import { execFile } from 'node:child_process';
import { NAMESPACE_OPTIONS, namespacesRefused } from './linux/namespace-options.js';
import { findProgram, trustedPath, whatIsMissing } from './programs.js';

/** Why commands cannot be confined on this machine, and what to do about it. Gives nothing if they can. */
export async function whyNoSandbox(): Promise<string | undefined> {
  const path = trustedPath([process.cwd()]);
  const missing = whatIsMissing(path);
  const bwrap = findProgram('bwrap', path);
  if (missing || !bwrap || process.platform !== 'linux') return missing;
  const tried = (args: string[]): Promise<{ failed: boolean; output: string }> =>
    new Promise((resolve) => {
      execFile(bwrap, args, (error, stdout, stderr) => resolve({ failed: error !== null, output: stdout + stderr }));
    });
  const [help, start] = await Promise.all([tried(['--help']), tried([...NAMESPACE_OPTIONS, '/bin/sh', '-c', ':'])]);
  if (!help.output.includes('--bind-fd')) return 'Update bubblewrap to a version that has --bind-fd, such as 0.10';
  return start.failed ? namespacesRefused(start.output) : undefined;
}
