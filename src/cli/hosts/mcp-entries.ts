import { isObject, type JsonObject } from '../../util/json.js';

/** One server in a host's settings. */
export interface ServerEntry {
  name: string;
  /** Its name for the user, with its project if it has one. */
  label: string;
  fields: JsonObject;
  isEnabled: boolean;
}

// An extension puts its name first, as in `amp.mcpServers`.
const TABLE_KEY = /^(?:[\w-]+\.)*(?:mcpServers|mcp_servers|context_servers|mcp\.servers)$/;

/**
 * Every server in a host's settings. They are looked for at any depth, since hosts nest them: Claude Code under each
 * project, and VS Code under `mcp`, also in a workspace or a container's file.
 */
export function serversIn(settings: JsonObject): ServerEntry[] {
  return serversBelow(settings, []);
}

function serversBelow(parent: unknown, path: string[]): ServerEntry[] {
  if (typeof parent !== 'object' || parent === null) return [];
  const [here = '', above] = path.toReversed();
  // A profile of Zed's agent only switches the tools of servers on and off.
  if (here === 'context_servers' && path.at(-3) === 'profiles' && /^(?:agent|assistant)$/.test(path.at(-4) ?? ''))
    return [];
  const isTable = TABLE_KEY.test(here) || (here === 'servers' && (above === undefined || above === 'mcp'));
  return Object.entries(parent).flatMap(([key, value]) => {
    // opencode lists servers right under `mcp`, where other hosts keep options.
    const isServer = isObject(value) && (isTable || (here === 'mcp' && looksLikeServer(value)));
    if (!isServer) return serversBelow(value, [...path, key]);
    const name = Array.isArray(parent) && typeof value.name === 'string' ? value.name : key;
    const label = path[0] === 'projects' ? `"${name}" of ${path[1]}` : `"${name}"`;
    return [{ name, label, fields: value, isEnabled: value.enabled !== false && value.disabled !== true }];
  });
}

function looksLikeServer({ command, url, enabled }: JsonObject): boolean {
  return Array.isArray(command) || typeof (command ?? url) === 'string' || typeof enabled === 'boolean';
}

/** A server's program and arguments, in any form that a host writes them. Gives nothing if it has none that is valid. */
export function commandLineOf({ command, args }: JsonObject): string[] | undefined {
  if (isObject(command)) return commandLineOf({ command: command.path, args: command.args });
  const rest = args ?? [];
  const line: unknown[] = Array.isArray(command) ? command : Array.isArray(rest) ? [command, ...rest] : [];
  return line[0] && line.every((word) => typeof word === 'string') ? line : undefined;
}

/** Sets the line in the form that the entry has: opencode's one list, Zed's older object, or `command` and `args`. */
export function setCommandLine(fields: JsonObject, line: string[]): void {
  const [program, ...args] = line;
  if (Array.isArray(fields.command)) fields.command = line;
  else if (isObject(fields.command)) Object.assign(fields.command, { path: program, args });
  else Object.assign(fields, { command: program, args });
}
