import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { configFolder } from '../../client/adapters/claude-code/places.js';
import { readLikeTheHost } from '../../client/adapters/claude-code/project-settings.js';
import { Tickets } from '../../client/adapters/hooks/tickets.js';
import { isObject } from '../../util/json.js';
import { DAY } from '../../util/time.js';

// A session's tickets, which show that the hook ran, are kept longer than this.
const LOOKS_BACK = 3 * DAY;

/** The folders in which the user has opened Claude Code. */
export function knownProjects(): string[] {
  const state = readLikeTheHost(join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  return isObject(state) && isObject(state.projects) ? Object.keys(state.projects) : [];
}

/** The transcripts of sessions that have lately called a tool, though no hook has ever run in them. */
export function unguardedSessions(connection: string, setUpAt: number): string[] {
  const since = Math.max(setUpAt, Date.now() - LOOKS_BACK);
  const isLateCall = (line: string): boolean =>
    line.includes('"type":"tool_use"') && Date.parse(/.*"timestamp":"([^"]+)"/.exec(line)?.[1] ?? '') > since;
  return pathsIn(join(configFolder(), 'projects'))
    .flatMap(pathsIn)
    .filter((file) => file.endsWith('.jsonl') && (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since)
    .filter((file) => !new Tickets(connection, basename(file, '.jsonl')).isOpen)
    .filter((file) => readFileSync(file, 'utf8').split('\n').some(isLateCall));
}

function pathsIn(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory()
    ? readdirSync(folder).map((name) => join(folder, name))
    : [];
}
