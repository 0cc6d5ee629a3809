import { closeSync, openSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import type { SandboxPlan } from '../schema/sandbox.js';
import { isWithin, isWithinAny } from '../util/paths.js';
import { cachesIn } from './folders.js';
import type { CommandRequest } from './messages.js';
import { entryAt, foldersBetween, outermost, realPathOf } from './paths.js';
import { otherProjects } from './projects.js';
import { projectAround } from './search-paths.js';
import { secretsIn } from './system-secrets.js';

/** What one command can touch: the plan, its host's files and its toolchains, as they are on the disk now. */
export interface Reach {
  home: string;
  write: string[];
  /** The real path of each readable place, by the path at which the command looks for it. */
  read: Map<string, string>;
  hidden: string[];
  /** The folders on its PATH. */
  searchPath: string[];
}

// The sandbox has its own of these.
const REPLACED = ['/dev', '/proc'];
const PACKAGE_DATABASES = ['/var/lib/dpkg', '/var/lib/rpm', '/run/current-system'];
const INSTALLATION_FOLDERS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'share', 'opt', 'Cellar'];

let systemSecrets: string[] | undefined;

export function reachOf(plan: SandboxPlan, request: CommandRequest, sessions: string): Reach {
  // The sidecar may run as another user.
  const home = realPathOf(request.env.HOME || plan.home) ?? plan.home;
  systemSecrets ??= secretsIn('/etc');
  const hidden = [...plan.private, ...systemSecrets, sessions, cachesIn(home)].map((path) => realPathOf(path) ?? path);
  const writable = [...plan.write, ...request.alsoWrite, ...(plan.observed ? projectAround(request.cwd) : [])];
  const located = (path: string): [string, string][] => {
    const real = realPathOf(path);
    if (!real || real === '/tmp' || isWithinAny(real, [...hidden, ...REPLACED])) return [];
    return real !== path && crossesPlantableLink(path, writable) ? [] : [[path, real]];
  };

  for (const file of request.alsoWrite) createIfMissing(file);
  const others = otherProjects(plan, request, home);
  const write = outermost(
    writable
      .filter((path) => !others.includes(path))
      .flatMap(located)
      .map(([, real]) => real),
  );
  const readable = [
    ...plan.read,
    ...request.alsoRead,
    ...PACKAGE_DATABASES,
    ...installationsOn(request.env, home),
    dirname(process.execPath),
  ];
  const read = new Map([...readable, ...writable].flatMap(located).filter(([path]) => !isWithinAny(path, write)));
  const folders = request.env.PATH?.split(delimiter) ?? [];
  return { home, write, read, hidden, searchPath: folders.map((folder) => resolve(request.cwd, folder)) };
}

/** A symlink that a command could have made must not decide what the next one reaches. */
function crossesPlantableLink(path: string, writable: string[]): boolean {
  return [...foldersBetween('/', path), path].some(
    (step) => entryAt(step)?.isSymbolicLink() && isWithinAny(realPathOf(dirname(step)) ?? step, writable),
  );
}

/** Only a file that exists can be opened to the command. */
function createIfMissing(file: string): void {
  if (!entryAt(file) && entryAt(dirname(file))) closeSync(openSync(file, 'wx', 0o600));
}

/** The toolchains on the PATH, wherever they are installed. Those in the home are the plan's to name. */
function installationsOn({ PATH = '' }: NodeJS.ProcessEnv, home: string): string[] {
  return PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder) && basename(folder) === 'bin')
    .flatMap((folder) => INSTALLATION_FOLDERS.map((name) => join(dirname(folder), name)))
    .filter((folder) => !isWithin(realPathOf(folder) ?? folder, home));
}
