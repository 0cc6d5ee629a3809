// What a wrapper starts, with the connection file, the session and the line. The build makes it one file.
import { basename } from 'node:path';
import { readConnection } from '../client/adapters/connect.js';
import { Tickets } from '../client/adapters/hooks/tickets.js';
import { NOT_RUN, notice } from '../sandbox/notice.js';
import { runConfined, runOutside } from '../sandbox/run.js';
import { messageOf } from '../util/errors.js';

async function runWrapped([connectionFile = '', session = '', line = '']: string[]): Promise<number> {
  // The host starts the wrapper without asking, even while its hooks are off.
  const ticket = new Tickets(connectionFile, session).take(line);
  if (!ticket) throw new Error('The hook has not checked this command. See: zonegate doctor');
  const { tool, confined, hosts } = ticket;
  // Codex tells its model that commands run in the user's shell, and Gemini CLI that they run in bash.
  const shell = tool === 'Bash' && basename(process.env.SHELL ?? '') === 'zsh' ? 'zsh' : 'bash';
  if (confined) return runConfined({ connection: readConnection(connectionFile), session, tool, line, hosts, shell });
  // Codex shows no hook what its model types into a running program.
  return runOutside({ line: tool === 'Bash' ? `exec </dev/null; ${line}` : line, shell });
}

runWrapped(process.argv.slice(2)).then(process.exit, (error) => {
  notice(`Nothing ran. ${messageOf(error)}`);
  process.exit(NOT_RUN);
});
