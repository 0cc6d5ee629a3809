import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SandboxPlan } from '../../schema/sandbox.js';
import { isWithinAny } from '../../util/paths.js';
import { quoted } from '../../util/quote.js';
import type { Confinement } from '../backend.js';
import { realPathOf } from '../paths.js';
import { keepIn } from '../user-settings.js';

/** What the check of a git command knows about the sandbox that it runs in. */
export interface GitContext extends Pick<SandboxPlan, 'guarded' | 'readOnly'> {
  write: string[];
  /** The socket at which the manager takes changes to a repository's settings. */
  socket: string;
}

/** A script that takes the place of one installation of git. */
export interface StandIn {
  /** The script's file. */
  script: string;
  /** Where the script is mounted. The first is the real program. */
  places: [string, ...string[]];
  /** Where the real program is mounted. */
  moved: string;
  /** Symlinks, by their place. Some builds look for their other parts beside the program. */
  links: [path: string, target: string][];
}

/** The check's exit status if git may run as it was called. */
export const GO_ON = 99;

const PARTS = ['lib', 'lib64', 'libexec', 'share', 'etc'];

export const settingsSocketIn = (settings: string): string => join(settings, 'git');

let checkProgram: string | undefined;

/**
 * Git takes a file that it cannot replace for a small mishap, and goes on. So each git is covered by a script that
 * looks first. Mounts also catch a call by its full path, and git's own calls for an alias, a hook or a pull.
 * The script guards nothing: whatever gets around it meets the same read-only files.
 */
export function gitStandIns({ env, plan, reach, settings }: Confinement): StandIn[] {
  checkProgram ??= readFileSync(fileURLToPath(new URL('./check.cjs', import.meta.url)), 'utf8');
  const { guarded, readOnly } = plan;
  const context: GitContext = { guarded, readOnly, write: reach.write, socket: settingsSocketIn(settings) };
  const check = [process.execPath, keepIn(settings, checkProgram, '.cjs'), keepIn(settings, JSON.stringify(context))];

  const folders = ['/usr/bin', ...(env.PATH ?? '').split(delimiter).filter(isAbsolute)];
  const programs = new Set(folders.flatMap((folder) => realPathOf(join(folder, 'git')) ?? []));
  const isInstalled = (path: string): boolean =>
    isWithinAny(path, [...reach.read.values()]) && !isWithinAny(path, [...reach.write, ...reach.hidden]);
  return [...programs].filter(isInstalled).flatMap((program, index): StandIn[] => {
    const prefix = dirname(dirname(program));
    const own = PARTS.flatMap((part) => realPathOf(join(prefix, part, 'git-core/git')) ?? []).filter(isInstalled);
    // It is a version manager's wrapper, which ends in a real git.
    if (own.length === 0) return [];
    const place = `/run/zonegate/git${index}`;
    const moved = `${place}/bin/git`;
    const parts = PARTS.filter((part) => existsSync(join(prefix, part)));
    return [
      {
        script: keepIn(settings, scriptFor(moved, check)),
        places: [program, ...new Set(own.filter((path) => path !== program))],
        moved,
        links: parts.map((part) => [`${place}/${part}`, join(prefix, part)]),
      },
    ];
  });
}

/** Only a command that may change files or settings waits for Node to start. */
function scriptFor(git: string, check: string[]): string {
  return `#!/bin/sh
name=\${0##*/}
case $name in git-*) set -- "\${name#git-}" "$@" ;; esac
look() {
  while :; do
    case $1 in
      -C | -c | --git-dir | --work-tree | --namespace | --config-env) [ $# -gt 1 ] && shift 2 || return 1 ;;
      -*) shift ;;
      *) break ;;
    esac
  done
  case "$* " in
    'branch ' | 'branch --show-current ' | 'remote ' | 'remote -v ' | 'remote get-url '*) return 1 ;;
    'config --get'* | 'config --list '* | 'config -l '* | 'stash list '* | 'stash show '*) return 1 ;;
  esac
  case $1 in
    branch | config | remote) return 0 ;;
    am | apply | checkout | checkout-index | cherry-pick | clean | clone | merge | mv | read-tree | rebase) ;;
    reset | restore | revert | rm | sparse-checkout | stash | submodule | switch | worktree) ;;
    *) return 1 ;;
  esac
  # The steps of a command were checked with it.
  [ "$PPID" = "$GIT_CHECKED_BY" ] || return 0
  export GIT_CHECKED_BY=$$
  return 1
}
if look "$@"; then
  NODE_OPTIONS= ${check.map(quoted).join(' ')} ${git} "$@"
  status=$?
  [ $status = ${GO_ON} ] || exit $status
  export GIT_CHECKED_BY=$$
fi
exec ${git} "$@"
`;
}
