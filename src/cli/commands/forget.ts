import type { Command } from 'commander';
import { agentOption } from '../options.js';
import { inert, note } from '../output.js';
import { withSidecar } from '../sidecar.js';

export function register(program: Command): void {
  program
    .command('forget <source>')
    .description('forget all that the agent read from a source, such as tool:web_fetch or mail:17')
    .addOption(agentOption())
    .action(async (source: string, { agent }: { agent: string }) => {
      await withSidecar((sidecar) => sidecar.post('/v1/sources/forget', { agent, source }));
      note(inert(`Forgot ${source}. What the agent wrote down from it stays, until you revoke those notes.`));
    });
}
