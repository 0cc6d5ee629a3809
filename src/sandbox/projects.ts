import { relative, resolve } from 'node:path';
import type { SandboxPlan } from '../schema/sandbox.js';
import { isWithin } from '../util/paths.js';
import { smallFileAt } from '../util/small-file.js';
import type { CommandRequest } from './messages.js';
import { foldersBetween, realPathOf } from './paths.js';

const BETWEEN_PATHS = /[\s'"`=:;,&|<>(){}]+/;

/**
 * The granted projects that a command has no reason to change: it neither starts in them nor names them. They are
 * left read-only, and so need no watch, which would take the user's own work there for the command's.
 */
export function otherProjects({ projects }: SandboxPlan, request: CommandRequest, home: string): string[] {
  const cwd = realPathOf(request.cwd) ?? request.cwd;
  const others = projects.filter((project) => !isWithin(cwd, project));
  if (others.length === 0) return [];
  const line = request.line.replace(/(?<![\w/.])~(?=\/)|"?\$(?:HOME\b|\{HOME\})"?/g, () => home).replaceAll('\\ ', ' ');
  const words = [...new Set(line.split(BETWEEN_PATHS))].map((word) => resolve(cwd, word));
  const places = [...words, ...mainRepositoriesOf(cwd)].map(withLinksFollowed);
  const isSpelledOut = (project: string): boolean =>
    BETWEEN_PATHS.test(project) && [project, relative(cwd, project)].some((path) => line.includes(path));
  return others.filter((project) => !isSpelledOut(project) && !places.some((place) => isWithin(place, project)));
}

/** A worktree commits to the repository that its `.git` file names. */
function mainRepositoriesOf(cwd: string): string[] {
  return [...foldersBetween('/', cwd), cwd].flatMap((folder) => {
    const pointer = /^gitdir: (.*)/.exec(smallFileAt(`${folder}/.git`)?.toString() ?? '')?.[1];
    return pointer ? resolve(folder, pointer) : [];
  });
}

/** For a file that is yet to be made, its folder. */
function withLinksFollowed(path: string): string {
  return realPathOf(path) ?? realPathOf(resolve(path, '..')) ?? path;
}
