import { existsSync } from 'node:fs';
import { readConnection } from '../../client/adapters/connect.js';
import { placeOf, type Ticket } from '../../client/adapters/hooks/tickets.js';
import { Connection } from '../../client/connection.js';
import { Refusal } from '../../client/refusal.js';
import { Session } from '../../client/session.js';
import { type LeavingCommand, runLeaving } from '../../sandbox/outside.js';
import { runConfined } from '../../sandbox/run.js';
import { restored, withheldFrom } from '../../sandbox/search-paths.js';
import { quoted } from '../../util/quote.js';

/** A command as a host hands it to its launcher. */
export interface HostCommand extends Pick<LeavingCommand, 'wrapped'> {
  connectionFile: string;
  session: string;
  /** What is run: the model's line, with whatever the host has put around it. */
  script: string;
  shell: string;
  alsoRead: string[];
  /** Files that the script writes. A missing one is made. */
  alsoWrite: string[];
  unread?: boolean;
}

/** Checks a line that no hook has seen, such as one that a skill runs as it loads. Throws `Refusal` unless it may run. */
export async function checkUnseen(
  { connectionFile, session }: HostCommand,
  tool: string,
  line: string,
): Promise<Ticket> {
  const connection = new Connection(readConnection(connectionFile));
  const answer = await new Session(connection, session, {}).check(tool, { command: line }, { confine: true });
  if (!answer.allow) throw Refusal.of(tool, answer);
  return { tool, ...placeOf(answer), alsoRead: [], alsoWrite: [] };
}

/** Runs a command where its ticket says, and gives its status. */
export function runByTicket(given: HostCommand, ticket: Ticket): Promise<number> {
  const command = withWholePaths(given);
  const { connectionFile, session, script: line, shell } = command;
  const checked = { connection: readConnection(connectionFile), session, tool: ticket.tool, line, shell };
  if (!ticket.confined) return runLeaving({ ...checked, wrapped: command.wrapped, wholePath: ticket.wholePath });
  return runConfined({
    ...checked,
    hosts: ticket.hosts,
    unread: command.unread,
    alsoRead: [...command.alsoRead, ...ticket.alsoRead],
    alsoWrite: [...command.alsoWrite, ...ticket.alsoWrite.filter((folder) => existsSync(folder))],
  });
}

export function runInside(command: HostCommand, tool: string): Promise<number> {
  return runByTicket(command, { tool, confined: true, hosts: [], alsoRead: [], alsoWrite: [] });
}

/** Gives a command the folders that the launcher kept from its host. A preamble sets the host's PATH anew. */
function withWholePaths(command: HostCommand): HostCommand {
  const [before, after] = withheldFrom('PATH', process.env);
  Object.assign(process.env, restored(process.env));
  const { wrapped, script } = command;
  if (!wrapped || before.length + after.length === 0) return command;
  const path = [...before.map(quoted), '"$PATH"', ...after.map(quoted)].join(':');
  const preamble = `${wrapped.preamble} && export PATH=${path}`;
  return { ...command, wrapped: { ...wrapped, preamble }, script: preamble + script.slice(wrapped.preamble.length) };
}

/** The script that starts this process keeps the variable from it, but the command should have it. */
export function restoreNodeOptions(): void {
  if (process.env.ZONEGATE_NODE_OPTIONS) process.env.NODE_OPTIONS = process.env.ZONEGATE_NODE_OPTIONS;
  else delete process.env.NODE_OPTIONS;
}
