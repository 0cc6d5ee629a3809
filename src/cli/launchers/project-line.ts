import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { harmlessOutput } from '../../client/adapters/claude-code/hook-output.js';
import { quoted } from '../../util/quote.js';
import { type HostCommand, runInside } from './run-line.js';

/** Runs a hook or the status line of a project in the sandbox, and passes on what it may say. */
export async function runProjectLine(command: HostCommand, tool: string): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'zonegate-hook-'));
  const output = join(folder, 'output');
  try {
    const script = `exec >${quoted(output)}\n${command.script}`;
    const status = await runInside({ ...command, script, alsoWrite: [output], unread: true }, tool);
    writeFileSync(1, harmlessOutput(readFileSync(output, { encoding: 'utf8', flag: 'a+' })));
    return status;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
