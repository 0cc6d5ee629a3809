import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Connection, type ConnectionOptions } from '../client/connection.js';
import type { SandboxPlan } from '../schema/sandbox.js';
import { isWithin } from '../util/paths.js';
import { foldersBetween, realPathOf } from './paths.js';

export const SEARCH_PATHS = [
  'PATH',
  'PYTHONPATH',
  'NODE_PATH',
  'PERL5LIB',
  'RUBYLIB',
  'LD_LIBRARY_PATH',
  'DYLD_LIBRARY_PATH',
];

/** Here a launcher keeps the folders that it took off a host's search paths, for the host's confined commands. */
export const WITHHELD = 'ZONEGATE_WITHHELD';

/** For each variable, the folders that came before the system's, and those that came after. */
type Withheld = Record<string, [before: string[], after: string[]]>;

export async function grantedFolders(of: {
  connection: ConnectionOptions;
  session: string;
  tool: string;
}): Promise<string[]> {
  const { connection, session, tool } = of;
  try {
    return (await new Connection(connection).request<SandboxPlan>('POST', '/v1/sandbox', { session, tool })).write;
  } catch (error) {
    // A session with limits has no sandbox.
    if ((error as { code?: string }).code === 'forbidden') return [];
    throw error;
  }
}

export const holdsHome = (folder: string): boolean => isWithin(realPathOf(homedir()) ?? homedir(), folder);

/** From the outermost on. What was planted in a project stays there when its grant ends. */
export function repositoriesAround(cwd: string): string[] {
  return [...foldersBetween('/', cwd), cwd].filter((top) => existsSync(join(top, '.git')) && !holdsHome(top));
}

/** The nearest repository, or else the folder itself. The home is no project. */
export function projectAround(cwd: string): string[] {
  return holdsHome(cwd) ? [] : [repositoriesAround(cwd).at(-1) ?? cwd];
}

/** The variables to change so that a host finds nothing in the folders that `isWithheld` picks. */
export function withhold(env: NodeJS.ProcessEnv, isWithheld: (folder: string) => boolean): Record<string, string> {
  const changed: Record<string, string> = {};
  const withheld: Withheld = {};
  for (const name of SEARCH_PATHS) {
    const folders = env[name] ? env[name].split(delimiter) : [];
    if (!folders.some(isWithheld)) continue;
    const kept = folders.filter((folder) => !isWithheld(folder));
    const system = folders.findIndex((folder) => (name === 'PATH' ? folder === '/usr/bin' : kept.includes(folder)));
    const split = system < 0 ? folders.length : system;
    withheld[name] = [folders.slice(0, split).filter(isWithheld), folders.slice(split).filter(isWithheld)];
    changed[name] = kept.join(delimiter);
  }
  return Object.keys(changed).length > 0 ? { ...changed, [WITHHELD]: JSON.stringify(withheld) } : {};
}

/** The search paths with their withheld folders in place again. */
export function restored(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const paths = SEARCH_PATHS.map((name) => {
    const [before, after] = withheldFrom(name, env);
    return [name, [...before, ...(env[name] ? [env[name]] : []), ...after].join(delimiter)];
  });
  return Object.fromEntries(paths.filter(([, path]) => path));
}

export function withheldFrom(name: string, env: NodeJS.ProcessEnv): Withheld[string] {
  return (JSON.parse(env[WITHHELD] || '{}') as Withheld)[name] ?? [[], []];
}
