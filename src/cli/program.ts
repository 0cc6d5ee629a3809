import { Command, CommanderError } from 'commander';
import { messageOf } from '../util/errors.js';
import { VERSION } from '../util/version.js';
import { note } from './output.js';

interface CommandModule {
  register(program: Command): void;
}

/** Each module and the commands that it adds. Only the one that is called for is loaded. */
const MODULES: [names: string[], load: () => Promise<CommandModule>][] = [
  [['serve'], () => import('./commands/serve.js')],
  [['service'], () => import('./commands/service.js')],
  [['token'], () => import('./commands/token.js')],
  [['key'], () => import('./commands/key.js')],
  [['grant'], () => import('./commands/grant.js')],
  [['trust'], () => import('./commands/trust.js')],
  [['audit', 'explain', 'trace'], () => import('./commands/audit.js')],
  [['approvals', 'approve', 'reject'], () => import('./commands/approve.js')],
  [['console'], () => import('./commands/console.js')],
  [['provider'], () => import('./commands/provider.js')],
  [['policy'], () => import('./commands/policy.js')],
  [['memory'], () => import('./commands/memory.js')],
  [['erase'], () => import('./commands/erase.js')],
  [['forget'], () => import('./commands/forget.js')],
  [['backup', 'restore', 'store'], () => import('./commands/store.js')],
  [['setup'], () => import('./commands/setup.js')],
  [['doctor'], () => import('./commands/doctor.js')],
  [['exec'], () => import('./commands/exec.js')],
  [['mcp'], () => import('./commands/mcp.js')],
  [['hook'], () => import('./commands/hook.js')],
  [['tools'], () => import('./commands/tools.js')],
  [['eval'], () => import('./commands/eval.js')],
];

const EXIT = { failed: 1, badInput: 2, unavailable: 3 };

const EPILOGUE = `
Environment:
  ZONEGATE_HOME         where state lives (default: ~/.zonegate)
  ZONEGATE_PASSPHRASE   unlocks your signing key without a prompt
  ZONEGATE_KEY          your signing key, if it is not in the home
  ZONEGATE_ADMIN_TOKEN  with ZONEGATE_URL, work on a remote sidecar

Exit status: 0 done, 1 refused or failed, 2 bad input, 3 sidecar or store unavailable.`;

/** Runs one command line and gives its exit status. */
export async function run(args: string[]): Promise<number> {
  const program = new Command('zonegate')
    .description("Checks an AI agent's tool calls against your signed grants and the origin of each destination.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', EPILOGUE)
    .exitOverride();
  const wanted = MODULES.filter(([names]) => names.includes(args[0] ?? ''));
  for (const [, load] of wanted.length > 0 ? wanted : MODULES) (await load()).register(program);

  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
    note(`zonegate: ${(error as Error).name === 'ExitPromptError' ? 'Cancelled' : messageOf(error)}`);
    return exitStatusOf(String((error as NodeJS.ErrnoException).code));
  }
}

function exitStatusOf(code: string): number {
  if (code.startsWith('invalid_') || code === 'too_large') return EXIT.badInput;
  return code === 'unavailable' || code === 'unreachable' ? EXIT.unavailable : EXIT.failed;
}
