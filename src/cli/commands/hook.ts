import { Argument, type Command } from 'commander';
import { connectionOption } from '../hosts/options.js';

export function register(program: Command): void {
  program
    .command('hook')
    .description("handle one of a host's hook events from standard input; see setup")
    .addArgument(new Argument('<host>').choices(['claude-code']))
    .addOption(connectionOption())
    .action(async (_, { connection }: { connection?: string }) => {
      await (await import('../../client/adapters/claude-code/hook.js')).runHook(connection);
    });
}
