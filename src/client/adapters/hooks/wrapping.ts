import type { Answer } from '../../../schema/check.js';
import { readChoices } from './choices.js';
import type { HookEvent } from './host.js';
import { placeOf, Tickets } from './tickets.js';

/** The script that `setup` writes for a host whose hook can replace a command. It takes a session and a line. */
export const wrapperFile = (connectionFile: string): string => `${connectionFile.replace(/\.json$/, '')}-run`;

/** One word for a shell. Codex matches its rules only against lines with no backslash outside quotes. */
export const plainWord = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`;

export function confines({ connectionFile }: HookEvent): boolean {
  return readChoices(connectionFile).confine === true;
}

/** Leaves a ticket for a line that may run, and gives the command that the host is to run in its place. */
export function wrap({ connectionFile, session }: HookEvent, tool: string, line: string, answer: Answer): string {
  if (connectionFile === undefined) throw new Error('Commands cannot be confined without --connection');
  new Tickets(connectionFile, session.name).leave(line, answer.call, {
    tool,
    ...placeOf(answer),
    alsoRead: [],
    alsoWrite: [],
  });
  return [wrapperFile(connectionFile), session.name, line].map(plainWord).join(' ');
}

export function dropOldTickets(event: HookEvent): void {
  if (event.connectionFile === undefined || !confines(event)) return;
  const tickets = new Tickets(event.connectionFile, event.session.name);
  tickets.open();
  tickets.dropOldSessions();
}
