// Claude Code's shell prefix. It starts before every command, so the build makes it one file.
import { rmSync, statSync } from 'node:fs';
import { unwrap } from '../../client/adapters/claude-code/wrapped-line.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { Tickets } from '../../client/adapters/hooks/tickets.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { runOutside } from '../../sandbox/run.js';
import { checkUnseen, type HostCommand, restoreNodeOptions, runByTicket } from './run-line.js';

const TOOL = 'Bash';
const NO_HOOK =
  'Nothing ran, because the hooks of Zonegate are off in this session. Settings with disableAllHooks do that. See "zonegate doctor", or remove the guard with "zonegate setup claude-code --undo".';
const NESTED =
  "Nothing ran, because Zonegate's home is read-only here, as it is in Claude Code's own sandbox. Switch sandbox.enabled off, or run: zonegate setup claude-code --no-sandbox";

async function launch(connectionFile: string, script: string): Promise<number> {
  restoreNodeOptions();
  const { SHELL = '', CLAUDE_CODE_SESSION_ID: session = '', CLAUDE_CODE_EXECPATH } = process.env;
  const shell = /bash|zsh/.test(SHELL) ? SHELL : 'bash';
  // Managed settings may still name this launcher after the user has switched the sandbox off.
  if (readChoices(connectionFile).confine === false) return runOutside({ line: script, shell });

  const tickets = new Tickets(connectionFile, session);
  if (!tickets.isOpen) throw new Error(NO_HOOK);
  const wrapped = unwrap(script);
  // The snapshot's `grep` and `find` are Claude Code's own program.
  const alsoRead = [wrapped?.snapshot, CLAUDE_CODE_EXECPATH].filter((path) => path !== undefined);
  const command: HostCommand = { connectionFile, session, script, shell, alsoRead, alsoWrite: [] };
  if (!wrapped) return runByTicket(command, { tool: TOOL, confined: true, hosts: [], alsoRead: [], alsoWrite: [] });

  const ticket = tickets.take(wrapped.line) ?? (await checkUnseen(command, TOOL, wrapped.line));
  const status = await runByTicket({ ...command, wrapped, alsoWrite: [wrapped.cwdFile] }, ticket);
  // After a failed line Claude Code expects no such file.
  if (statSync(wrapped.cwdFile, { throwIfNoEntry: false })?.size === 0) rmSync(wrapped.cwdFile, { force: true });
  return status;
}

const [connectionFile = '', script = ''] = process.argv.slice(2);
launch(connectionFile, script).then(process.exit, (error: NodeJS.ErrnoException) => {
  notice(error.code === 'EROFS' ? NESTED : error.message);
  process.exit(NOT_RUN);
});
