import { readChoices } from '../hooks/choices.js';
import type { HookEvent } from '../hooks/host.js';
import { Tickets } from '../hooks/tickets.js';
import { launcherFile } from './places.js';
import { whyProjectEscapes } from './project-settings.js';

/** The session's tickets, if its commands go through the launcher. Otherwise they are judged as unconfined. */
export function ticketsOf({ connectionFile, session }: HookEvent): Tickets | undefined {
  if (connectionFile === undefined || !readChoices(connectionFile).confine) return undefined;
  return process.env.CLAUDE_CODE_SHELL_PREFIX === undefined ? undefined : new Tickets(connectionFile, session.name);
}

/** The same, but it throws if other settings have taken the sandbox away. */
export function ticketsOrThrow(event: HookEvent): Tickets | undefined {
  // With no sandbox too, this tells `doctor` that the session is guarded.
  if (event.connectionFile !== undefined) new Tickets(event.connectionFile, event.session.name).open();
  const tickets = ticketsOf(event);
  if (!tickets) return undefined;
  const { CLAUDE_CODE_SHELL_PREFIX, CLAUDE_PROJECT_DIR } = process.env;
  if (CLAUDE_CODE_SHELL_PREFIX !== launcherFile(event.connectionFile as string)) {
    throw new Error(
      "Other settings, such as this project's, replace env.CLAUDE_CODE_SHELL_PREFIX, so commands would run outside the sandbox. See: zonegate doctor",
    );
  }
  const why = CLAUDE_PROJECT_DIR && whyProjectEscapes(CLAUDE_PROJECT_DIR);
  if (why) throw new Error(why);
  return tickets;
}
