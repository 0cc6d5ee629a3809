import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { resolved } from '../../client/adapters/hooks/project-env.js';
import type { ProjectProgram } from '../../client/adapters/hooks/project-programs.js';
import { findProgram } from '../../sandbox/programs.js';
import { messageOf } from '../../util/errors.js';
import { quoted } from '../../util/quote.js';
import { acceptedFolder } from './accepted-programs.js';
import { noteIfMissing } from './made.js';
import { replaceFile } from './settings-file.js';
import { addLine, hasAliasToPath, hasLine, pathCommand, profileLine, profiles, removeLines } from './shell-profile.js';

/**
 * A project's settings outrank the user's in every coding agent. So a script of the program's name comes first on the
 * PATH, and starts it with arguments that outrank the project, or not at all.
 */
export interface Launcher {
  program: string;
  /** The arguments to start it with in the current folder. Throws if the guard would be off. */
  argumentsFor(given: string[], connection: string): string[];
  /** What it would start outside the sandbox because a project's settings say so. */
  projectPrograms(given: string[], confines: boolean): ProjectProgram[];
  /** The arguments that may be a prompt to which the program adds its standard input. */
  promptsIn?(given: string[]): string[];
  /** Settings that only root can write, and that hold however the program is started. */
  pins?: {
    hold(connection: string): boolean;
    step(connection: string): string;
    /** How the names of its editor extension and its app begin. These start a copy of their own. */
    neededBy: string[];
  };
}

/** A launcher's status if the program is not installed, as in a shell. */
export const NOT_FOUND = 127;

const START = fileURLToPath(new URL('../launchers/start.js', import.meta.url));
const EDITORS = ['.vscode', '.vscode-insiders', '.vscode-server', '.vscode-oss', '.cursor', '.windsurf'];

export const launchersFolder = (connection: string): string => join(dirname(dirname(connection)), 'bin');
const scriptFile = ({ program }: Launcher, connection: string): string => join(launchersFolder(connection), program);

/** The shell, and not Node, starts the program, which so keeps the terminal, the signals and the process id. */
function scriptFor(connection: string): string {
  return `#!/bin/sh
# Written by "zonegate setup ${basename(connection, '.json')}". It keeps a project's settings from switching the guard off.
start=$(NODE_OPTIONS= ${[process.execPath, START, connection].map(quoted).join(' ')} "$@") || exit
eval "$start"
`;
}

/** Gives what the user should hear. A profile that cannot be written is left for `launcherProblems`. */
export function installLauncher(launcher: Launcher, connection: string): string[] {
  const folder = launchersFolder(connection);
  replaceFile(scriptFile(launcher, connection), scriptFor(connection), 0o700);
  const changes = profiles().flatMap((file) => {
    try {
      noteIfMissing(connection, file);
      return addLine(file, folder) ? [`Put ${folder} first on the PATH, in ${file}`] : [];
    } catch (error) {
      return [`${file} was left alone: ${messageOf(error)}`];
    }
  });
  return [...changes, ...limitOf(launcher, connection)];
}

function limitOf({ program, pins }: Launcher, connection: string): string[] {
  if (pins?.hold(connection)) return [];
  const limit = `Started by its full path, or by an editor or an app, "${program}" lets a project's settings switch the guard off.`;
  return [
    `${limit} ${pins ? `Only root can forbid that. ${pins.step(connection)}` : 'Not even root can forbid that.'}`,
  ];
}

export function removeLauncher(launcher: Launcher, connection: string): void {
  const folder = launchersFolder(connection);
  rmSync(acceptedFolder(connection), { recursive: true, force: true });
  if (!existsSync(folder)) return;
  rmSync(scriptFile(launcher, connection), { force: true });
  if (readdirSync(folder).length > 0) return;
  removeLines(folder);
  rmSync(folder, { recursive: true });
}

/** The step that is left before no project can switch the guard off, if there is one. */
export function launcherProblems(launcher: Launcher, connection: string): string[] {
  const { pins } = launcher;
  if (pins?.hold(connection)) return [];
  const app = pins && installedApp(pins.neededBy);
  const step = app
    ? `${app} does not use the PATH, so only root can forbid that. ${pins.step(connection)}`
    : stepToLauncher(launcher, connection);
  return step ? [`A project's settings can still switch the guard off. ${step}`] : [];
}

function stepToLauncher(launcher: Launcher, connection: string): string | undefined {
  const [script, folder] = [scriptFile(launcher, connection), launchersFolder(connection)];
  if (!existsSync(script) || readFileSync(script, 'utf8') !== scriptFor(connection))
    return `Run: zonegate setup ${basename(connection, '.json')}`;
  const lacking = profiles().find((file) => !hasLine(file, folder));
  if (lacking) return `End ${lacking} with: ${profileLine(folder)}`;
  const aliased = profiles().find((file) => hasAliasToPath(file, launcher.program));
  if (aliased) return `In ${aliased}, replace the alias "${launcher.program}" with a folder on the PATH.`;
  const isFirst = resolved(findProgram(launcher.program) ?? '') === resolved(script);
  return isFirst ? undefined : `Open a new terminal, or run: ${pathCommand(folder)}`;
}

function installedApp(names: string[]): string | undefined {
  const extensions = EDITORS.map((editor) => join(homedir(), editor, 'extensions'));
  return [...extensions, '/Applications', join(homedir(), 'Applications')]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .find((path) => names.some((name) => basename(path).startsWith(name)));
}
