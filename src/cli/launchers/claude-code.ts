// Claude Code's shell prefix. It starts before every command, so the build makes it one file.
import { rmSync, statSync } from 'node:fs';
import { isUsersLine, projectWithLine, USERS_OWN } from '../../client/adapters/claude-code/project-programs.js';
import { unwrap } from '../../client/adapters/claude-code/wrapped-line.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { Tickets } from '../../client/adapters/hooks/tickets.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { runOutside } from '../../sandbox/run.js';
import { withheldFrom } from '../../sandbox/search-paths.js';
import { runProjectLine } from './project-line.js';
import { checkUnseen, type HostCommand, restoreNodeOptions, runByTicket, runInside } from './run-line.js';

const TOOL = 'Bash';
const NO_HOOK =
  'Nothing ran, because the hooks of Zonegate are off in this session. Settings with disableAllHooks do that. See "zonegate doctor", or remove the guard with "zonegate setup claude-code --undo".';
const NESTED =
  "Nothing ran, because Zonegate's home is read-only here, as it is in Claude Code's own sandbox. Switch sandbox.enabled off, or run: zonegate setup claude-code --no-sandbox";

/** @param isProgram It is a hook, an MCP server or a status line. */
async function launch(connectionFile: string, script: string, isProgram: boolean): Promise<number> {
  restoreNodeOptions();
  const { SHELL = '', CLAUDE_CODE_SESSION_ID: session = '', CLAUDE_CODE_EXECPATH, CLAUDE_PROJECT_DIR } = process.env;
  const { confine, trustProjects } = readChoices(connectionFile);
  const project =
    confine && !trustProjects && CLAUDE_PROJECT_DIR && projectWithLine(script, [CLAUDE_PROJECT_DIR, process.cwd()]);
  if (project) {
    const command = { connectionFile, session, script, shell: 'sh', alsoRead: [], alsoWrite: [] };
    return notAgain(await runProjectLine(command, TOOL, project));
  }
  const withheld = withheldFrom('PATH', process.env).flat();
  if (isProgram && withheld.length > 0 && isUsersLine(script)) return notAgain(await runOwnLine(script, withheld));
  // The shell prefix starts it, so that it keeps the process id.
  if (isProgram) return USERS_OWN;

  const shell = /bash|zsh/.test(SHELL) ? SHELL : 'bash';
  // Managed settings may still name this launcher after the user has switched the sandbox off.
  if (confine === false) return runOutside({ line: script, shell });

  const tickets = new Tickets(connectionFile, session);
  if (!tickets.isOpen) throw new Error(NO_HOOK);
  const wrapped = unwrap(script);
  // The snapshot's `grep` and `find` are Claude Code's own program.
  const alsoRead = [wrapped?.snapshot, CLAUDE_CODE_EXECPATH].filter((path) => path !== undefined);
  const command: HostCommand = { connectionFile, session, script, shell, alsoRead, alsoWrite: [] };
  if (!wrapped) return runInside(command, TOOL);

  const ticket = tickets.take(wrapped.line) ?? (await checkUnseen(command, TOOL, wrapped.line));
  const status = await runByTicket({ ...command, wrapped, alsoWrite: [wrapped.cwdFile] }, ticket);
  // After a failed line Claude Code expects no such file.
  if (statSync(wrapped.cwdFile, { throwIfNoEntry: false })?.size === 0) rmSync(wrapped.cwdFile, { force: true });
  return status;
}

/** Otherwise the shell prefix would run the line once more, outside. */
const notAgain = (status: number): number => (status === USERS_OWN ? 1 : status);

async function runOwnLine(line: string, withheld: string[]): Promise<number> {
  const status = await runOutside({ line, shell: '/bin/sh' }, process.env);
  // Status 2 is a hook's verdict.
  if (status !== 0 && status !== 2)
    notice(
      `Your own hooks run outside the sandbox, so their PATH lacks ${withheld.join(', ')}. If this one needs that, move it to the project's .claude/settings.local.json.`,
    );
  return status;
}

const [connectionFile = '', script = '', kind] = process.argv.slice(2);
launch(connectionFile, script, kind === 'program').then(process.exit, (error: NodeJS.ErrnoException) => {
  notice(error.code === 'EROFS' ? NESTED : error.message);
  process.exit(NOT_RUN);
});
