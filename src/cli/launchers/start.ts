// Prints the command by which a launcher on the PATH starts the real Claude Code, Codex or Gemini CLI.
import { fstatSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { readConnection } from '../../client/adapters/connect.js';
import { TYPED_ARGUMENTS } from '../../client/adapters/hooks/attachments.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { resolved } from '../../client/adapters/hooks/project-env.js';
import type { ProjectProgram } from '../../client/adapters/hooks/project-programs.js';
import { DEFAULT_TOOL } from '../../sandbox/exec.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { findProgram, leadsThrough } from '../../sandbox/programs.js';
import { grantedFolders, holdsHome, projectAround, repositoriesAround, withhold } from '../../sandbox/search-paths.js';
import { messageOf } from '../../util/errors.js';
import { isObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { requireAccepted } from '../hosts/accepted-programs.js';
import { HOSTS } from '../hosts/installs.js';
import { type Launcher, launchersFolder, NOT_FOUND } from '../hosts/launcher.js';

async function commandFor([connection = '', ...given]: string[]): Promise<string> {
  const launcher = HOSTS[basename(connection, '.json')]?.launcher as Launcher;
  const args = launcher.argumentsFor(given, connection);
  const confines = readChoices(connection).confine === true;
  const programs = startsNoSession(given) ? [] : launcher.projectPrograms(given, confines);
  requireAccepted(programs, launcher.program, connection);
  // With no sandbox, the host runs the agent's commands itself, and they need every folder.
  const paths = confines ? await withoutWritableFolders(connection, programs) : {};
  const words = [realProgram(launcher, connection, paths.PATH), ...args];
  const isPiped = !fstatSync(0).isCharacterDevice();
  const variables = { ...paths, [TYPED_ARGUMENTS]: JSON.stringify((isPiped && launcher.promptsIn?.(given)) || []) };
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)}`);
  return `export ${settings.join(' ')}; exec ${words.map(quoted).join(' ')}`;
}

/** After an option, `--help` may be its value. `mcp list` and `mcp get` start the servers. */
function startsNoSession(given: string[]): boolean {
  const [verb, action = ''] = given;
  if (verb === 'mcp' && /^(?:add|remove)$/.test(action)) return true;
  const firstOption = given.find((word) => word.startsWith('-')) ?? '';
  return /^(?:--help|-h)$/.test(firstOption) || (given.length === 1 && /^(?:--version|-v|-V)$/.test(firstOption));
}

/** The host starts git, a shell and more outside the sandbox, and must not take them from where a command can write. */
async function withoutWritableFolders(file: string, accepted: ProjectProgram[]): Promise<Record<string, string>> {
  const cwd = process.cwd();
  const asked = { connection: readConnection(file), session: 'launcher', tool: DEFAULT_TOOL };
  // With no sidecar, the hook refuses every call.
  const granted = await grantedFolders(asked).catch(() => []);
  const writable = [
    ...granted.filter((folder) => !holdsHome(folder)),
    ...repositoriesAround(cwd),
    ...projectAround(cwd),
  ];
  const names = accepted.flatMap(
    ({ settings }) => (isObject(settings) && /^[\w.-]+/.exec(String(settings.command))) || [],
  );
  // The user has accepted that such a program runs, and it would not be found.
  const isNeeded = (folder: string): boolean => names.some((name) => findProgram(name, folder));
  return withhold(process.env, (folder) => leadsThrough(folder, writable) && !isNeeded(folder));
}

/** An earlier folder may hold another launcher, which has just started this one. */
function realProgram({ program }: Launcher, connection: string, path = process.env.PATH ?? ''): string {
  const folders = path.split(delimiter);
  const isOurs = (folder: string): boolean => resolved(folder) === resolved(launchersFolder(connection));
  const later = folders.slice(folders.findIndex(isOurs) + 1).filter((folder) => !isOurs(folder));
  const found = findProgram(program, later.join(delimiter));
  if (found) return found;
  process.exitCode = NOT_FOUND;
  throw new Error(`There is no "${program}" on the PATH after ${launchersFolder(connection)}`);
}

try {
  process.stdout.write(await commandFor(process.argv.slice(2)));
} catch (error) {
  notice(`Nothing started. ${messageOf(error)}.`);
  process.exitCode ??= NOT_RUN;
}
