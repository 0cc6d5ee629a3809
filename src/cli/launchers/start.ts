// Prints the command by which a launcher on the PATH starts the real Claude Code, Codex or Gemini CLI.
import { fstatSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { TYPED_ARGUMENTS } from '../../client/adapters/hooks/attachments.js';
import { resolved } from '../../client/adapters/hooks/project-env.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { findProgram } from '../../sandbox/programs.js';
import { messageOf } from '../../util/errors.js';
import { quoted } from '../../util/quote.js';
import { HOSTS } from '../hosts/installs.js';
import { type Launcher, launchersFolder, NOT_FOUND } from '../hosts/launcher.js';

function commandFor([connection = '', ...given]: string[]): string {
  const launcher = HOSTS[basename(connection, '.json')]?.launcher as Launcher;
  const words = [realProgram(launcher, connection), ...launcher.argumentsFor(given, connection)];
  const isPiped = !fstatSync(0).isCharacterDevice();
  const typed = JSON.stringify((isPiped && launcher.promptsIn?.(given)) || []);
  return `export ${TYPED_ARGUMENTS}=${quoted(typed)}; exec ${words.map(quoted).join(' ')}`;
}

/** An earlier folder may hold another launcher, which has just started this one. */
function realProgram({ program }: Launcher, connection: string): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const isOurs = (folder: string): boolean => resolved(folder) === resolved(launchersFolder(connection));
  const later = folders.slice(folders.findIndex(isOurs) + 1).filter((folder) => !isOurs(folder));
  const found = findProgram(program, later.join(delimiter));
  if (found) return found;
  process.exitCode = NOT_FOUND;
  throw new Error(`There is no "${program}" on the PATH after ${launchersFolder(connection)}`);
}

try {
  process.stdout.write(commandFor(process.argv.slice(2)));
} catch (error) {
  notice(`Nothing started. ${messageOf(error)}.`);
  process.exitCode ??= NOT_RUN;
}
