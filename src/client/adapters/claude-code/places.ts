import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

export const configFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');

/** Where Claude Code may keep `PROJECT/SESSION/tasks` and `PROJECT/SESSION/scratchpad`. */
export function temporaryFolders(): string[] {
  const chosen = process.env.CLAUDE_CODE_TMPDIR;
  const bases = chosen ? [chosen] : [...new Set(['/tmp', tmpdir()])];
  return bases.map((base) => join(base, `claude-${process.getuid?.()}`));
}

/** The files of one session that Claude Code tells the model about, and that its commands may therefore use. */
export function sessionFiles(transcript: unknown): { alsoRead: string[]; alsoWrite: string[] } {
  if (typeof transcript !== 'string') return { alsoRead: [], alsoWrite: [] };
  const [project, session] = [dirname(transcript), basename(transcript, '.jsonl')];
  const temporary = (name: string): string[] =>
    temporaryFolders().map((folder) => join(folder, basename(project), session, name));
  return {
    alsoRead: [join(project, session, 'tool-results'), ...temporary('tasks')],
    alsoWrite: temporary('scratchpad'),
  };
}

/** The program through which Claude Code runs every command line. */
export const launcherFile = (connectionFile: string): string => join(dirname(connectionFile), 'claude-code-shell');
