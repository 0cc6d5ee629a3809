import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { harmlessOutput, objectIn } from '../../client/adapters/claude-code/hook-output.js';
import { NOT_RUN, notice } from '../../sandbox/notice.js';
import { holdsHome } from '../../sandbox/search-paths.js';
import { messageOf } from '../../util/errors.js';
import { quoted } from '../../util/quote.js';
import { type HostCommand, runInside } from './run-line.js';

// At these events Claude Code goes ahead after any status but this one.
const GATES: unknown[] = ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit'];
const BLOCK = 2;

/** Runs a hook or the status line of `project` in the sandbox, and passes on what it may say. */
export async function runProjectLine(command: HostCommand, tool: string, project: string): Promise<number> {
  const input = readFileSync(0, 'utf8');
  const { hook_event_name: event, transcript_path, agent_transcript_path } = objectIn(input) ?? {};
  const transcripts = [transcript_path, agent_transcript_path].filter((path) => typeof path === 'string');
  const alsoRead = holdsHome(project) ? transcripts : [project, ...transcripts];
  const status = await runWith(input, { ...command, alsoRead }, tool, project).catch((error) => {
    notice(messageOf(error));
    return NOT_RUN;
  });
  // From here on, a status means that a program could not start, was not found or was killed.
  if (status < NOT_RUN || !GATES.includes(event)) return status;
  notice(
    `This step is blocked, because the project's hook for it could not run in the sandbox (status ${status}). The user can mend the hook, or move it to their own settings, whose hooks run outside.`,
  );
  return BLOCK;
}

async function runWith(text: string, command: HostCommand, tool: string, project: string): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'zonegate-hook-'));
  const [input, output] = [join(folder, 'input'), join(folder, 'output')];
  try {
    writeFileSync(input, text);
    // A hook that blocked wherever the agent has gone would keep it from coming back.
    const start = namesFileFromTop(command.script, project) ? project : process.cwd();
    const script = `exec <${quoted(input)} >${quoted(output)}; cd ${quoted(start)} 2>&-\n${command.script}`;
    process.chdir(project);
    const alsoRead = [...command.alsoRead, input];
    const status = await runInside({ ...command, script, alsoRead, alsoWrite: [output], unread: true }, tool);
    writeFileSync(1, harmlessOutput(readFileSync(output, { encoding: 'utf8', flag: 'a+' })));
    return status;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function namesFileFromTop(line: string, project: string): boolean {
  return line
    .split(/[\s"';]+/)
    .some((word) => word.includes('/') && !existsSync(word) && existsSync(resolve(project, word)));
}
