import type { Command } from 'commander';
import { DEFAULT_TOOL, type ExecOptions, exec } from '../../sandbox/exec.js';
import { connectionOption } from '../hosts/options.js';

const EXAMPLES = `
Examples:
  zonegate exec -- 'npm test'
  zonegate exec --session friday -- 'npm run dev > /tmp/dev.log 2>&1 &'

It exits with the line's status, or with 126 if nothing ran.`;

export function register(program: Command): void {
  program
    .command('exec')
    .description('check a command line, and run it in the sandbox')
    .argument('<line>', 'the whole line, as one argument')
    .option('--session <name>', 'the session that it belongs to (default: $ZONEGATE_SESSION, or one for this folder)')
    .option('--tool <name>', `the tool whose grants apply (default: ${DEFAULT_TOOL})`)
    .addOption(connectionOption())
    .addHelpText('after', EXAMPLES)
    .action(async (line: string, options: ExecOptions) => {
      process.exitCode = await exec(line, options);
    });
}
