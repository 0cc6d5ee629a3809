import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isWithinAny } from '../util/paths.js';
import { foldersBetween, realPathOf } from './paths.js';

export const SYSTEM_PATH = ['/usr/bin', '/bin', '/usr/local/bin', '/run/current-system/sw/bin'];

/**
 * The folders in which to look for programs that run outside the sandbox. None is one in which a confined command
 * could have left a program of the same name, as npx and virtual environments put on the PATH.
 */
export function trustedPath(writable: string[], path = process.env.PATH ?? ''): string {
  return [...SYSTEM_PATH, ...path.split(delimiter).filter((folder) => !isPlantable(folder, writable))].join(delimiter);
}

/** Whether a confined command could fill this folder of a search path, or make it lead elsewhere. */
export function isPlantable(folder: string, writable: string[]): boolean {
  return folder.includes('/node_modules/') || leadsThrough(folder, writable);
}

export function leadsThrough(folder: string, writable: string[]): boolean {
  if (!isAbsolute(folder)) return true;
  return [...foldersBetween('/', folder), folder].some((step) => isWithinAny(realPathOf(step) ?? step, writable));
}

export function findProgram(name: string, path = process.env.PATH ?? ''): string | undefined {
  const candidates = isAbsolute(name) ? [name] : path.split(delimiter).map((folder) => join(folder, name));
  return candidates.find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return isAbsolute(candidate);
    } catch {
      return false;
    }
  });
}

const LINUX_PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', nsenter: 'util-linux' };

/** What this machine lacks for a sandbox, and what to do about it. */
export function whatIsMissing(path = process.env.PATH): string | undefined {
  if (process.platform === 'darwin')
    return findProgram('/usr/bin/sandbox-exec') ? undefined : 'This macOS has no /usr/bin/sandbox-exec';
  if (process.platform !== 'linux' || !['x64', 'arm64'].includes(process.arch))
    return 'It needs macOS, or Linux on x64 or arm64';
  const missing = Object.entries(LINUX_PACKAGES).flatMap(([name, from]) => (findProgram(name, path) ? [] : [from]));
  if (missing.length === 0) return undefined;
  return `Install ${missing.join(' and ')}, as with "sudo apt install ${missing.join(' ')}"`;
}
