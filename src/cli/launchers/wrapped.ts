// What the wrapper of Codex and Gemini CLI starts, before every command. The build makes it one file.
import { basename } from 'node:path';
import { Tickets } from '../../client/adapters/hooks/tickets.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { restoreNodeOptions, runByTicket } from './run-line.js';

async function launch([connectionFile = '', session = '', line = '']: string[]): Promise<number> {
  restoreNodeOptions();
  // The host starts the wrapper without asking, even while its hooks are off.
  const ticket = new Tickets(connectionFile, session).take(line);
  if (!ticket) throw new Error('Nothing ran, because the hook has not checked this command. See: zonegate doctor');
  const isCodex = ticket.tool === 'Bash';
  // Codex tells its model that commands run in the user's shell, and Gemini CLI that they run in bash.
  const shell = isCodex && basename(process.env.SHELL ?? '') === 'zsh' ? 'zsh' : 'bash';
  // Codex shows no hook what its model types into a running program.
  const script = isCodex && !ticket.confined ? `exec </dev/null; ${line}` : line;
  return runByTicket({ connectionFile, session, script, shell, alsoRead: [], alsoWrite: [] }, ticket);
}

launch(process.argv.slice(2)).then(process.exit, (error: Error) => {
  notice(error.message);
  process.exit(NOT_RUN);
});
