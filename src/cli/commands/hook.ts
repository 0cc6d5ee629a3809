import { Argument, type Command } from 'commander';
import { HOOK_HOSTS } from '../../client/adapters/hooks/hosts.js';
import { connectionOption } from '../hosts/options.js';

export function register(program: Command): void {
  program
    .command('hook')
    .description("handle one of a host's hook events from standard input; see setup")
    .addArgument(new Argument('<host>').choices(HOOK_HOSTS.map(({ name }) => name)))
    .addOption(connectionOption())
    .action(async (host: string, { connection }: { connection?: string }) => {
      await (await import('../../client/adapters/hooks/main.js')).runHook(host, connection);
    });
}
