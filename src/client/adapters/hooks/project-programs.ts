import { isObject, type JsonObject } from '../../../util/json.js';

/** A program that a host starts by itself, because a project's settings name it. */
export interface ProjectProgram {
  file: string;
  name: string;
  /** All that the file says about it. */
  settings: unknown;
}

/** The hooks under a `hooks` setting, which has the same form in all three hosts. */
export function hooksIn(events: unknown): JsonObject[] {
  const groups = isObject(events) ? Object.values(events).flat() : [];
  return groups.flatMap((group) => (isObject(group) ? [group.hooks].flat().filter(isObject) : []));
}

export const hooksAt = (file: string, events: unknown): ProjectProgram[] =>
  hooksIn(events).map((settings) => ({ file, name: 'a hook', settings }));

/** The MCP servers of a list that run on this machine, or have a helper that does. */
export function programsAt(file: string, servers: unknown): ProjectProgram[] {
  return Object.entries(isObject(servers) ? servers : {})
    .filter(([, settings]) => isObject(settings) && Object.keys(settings).some((key) => /^command$|helper$/i.test(key)))
    .map(([name, settings]) => ({ file, name: `the MCP server "${name}"`, settings }));
}
