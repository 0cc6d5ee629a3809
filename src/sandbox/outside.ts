import { execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { OUTSIDE_MARK } from '../schema/sandbox-names.js';
import { messageOf } from '../util/errors.js';
import { quoted } from '../util/quote.js';
import { withoutZonegate } from './environment.js';
import { NOT_RUN, notice } from './notice.js';
import { isPlantable, trustedPath } from './programs.js';
import { type ConfinedCommand, runOutside, shellOf } from './run.js';
import { grantedFolders, repositoriesAround, SEARCH_PATHS } from './search-paths.js';

export interface LeavingCommand extends Pick<ConfinedCommand, 'connection' | 'session' | 'tool' | 'line' | 'shell'> {
  /** If the host has put more around the line: the line as it was checked, and the start that may set the PATH anew. */
  wrapped?: { line: string; preamble: string } | undefined;
  /** The `whole_path` of the check's answer. */
  wholePath?: boolean | undefined;
}

/** Runs a line that was judged to leave the sandbox, with no program that a confined one could have planted. It never rejects. */
export async function runLeaving(command: LeavingCommand): Promise<number> {
  const { line, wrapped } = command;
  // The user has approved this very line, and was told that it may run the project's code.
  if (command.wholePath || (wrapped?.line ?? line).trimEnd().endsWith(OUTSIDE_MARK)) return runOutside(command);
  try {
    const writable = [...(await grantedFolders(command)), ...repositoriesAround(process.cwd())];
    const env = withoutZonegate(process.env);
    for (const name of SEARCH_PATHS) env[name] = without(writable, env[name]);
    // With none, a shell would search the working folder.
    env.PATH ??= trustedPath(writable);

    const given = wrapped ? pathAfter(wrapped.preamble, shellOf(command), env) : process.env.PATH;
    const path = without(writable, given) ?? env.PATH;
    const script = wrapped
      ? `${wrapped.preamble} && export PATH=${quoted(path)}${line.slice(wrapped.preamble.length)}`
      : line;
    const status = await runOutside({ ...command, line: script }, env);
    if (status !== 0 && path !== given)
      notice(
        `This line ran outside the sandbox, without the project's folders on its PATH. If it needs them, end it in "${OUTSIDE_MARK}".`,
      );
    return status;
  } catch (error) {
    notice(`Nothing ran. ${messageOf(error)}`);
    return NOT_RUN;
  }
}

function without(writable: string[], searchPath = ''): string | undefined {
  const folders = searchPath.split(delimiter).filter((folder) => !isPlantable(folder, writable));
  return folders.join(delimiter) || undefined;
}

function pathAfter(preamble: string, shell: string, env: NodeJS.ProcessEnv): string | undefined {
  const script = `${preamble} && printf '\\0%s' "$PATH"`;
  const output = execFileSync(shell, ['-c', script], { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  return output.split('\0').at(-1);
}
