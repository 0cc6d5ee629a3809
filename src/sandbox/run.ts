import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { ConnectionOptions } from '../client/connection.js';
import { messageOf } from '../util/errors.js';
import { statusOf } from './child.js';
import { withoutZonegate } from './environment.js';
import { startBubblewrap } from './linux/start.js';
import { reachManager } from './manager-client.js';
import { type Launch, onMessage, send, type ToLauncher } from './messages.js';
import { NOT_RUN, notice } from './notice.js';
import { findProgram, trustedPath } from './programs.js';
import { whyNoSandbox } from './why-no-sandbox.js';

export { whyNoSandbox };

export interface Command {
  line: string;
  /** The default is this process's. */
  cwd?: string | undefined;
  /** A name or a path. The default is bash. */
  shell?: string | undefined;
}

export interface ConfinedCommand extends Command {
  connection: ConnectionOptions;
  session: string;
  /** The tool whose grants apply. */
  tool: string;
  /** The `hosts` of the check's answer. */
  hosts?: string[] | undefined;
  /** Nobody reads its stderr, so notices wait for the next command too. */
  unread?: boolean | undefined;
  /** The host's own files and folders. */
  alsoRead?: string[] | undefined;
  /** The same. One that is missing is made as an empty file. */
  alsoWrite?: string[] | undefined;
}

/** Runs a line in the session's sandbox, on this process's stdio, and gives its status. It never rejects. */
export async function runConfined(command: ConfinedCommand): Promise<number> {
  const { line, cwd = process.cwd(), hosts = [], alsoRead = [], alsoWrite = [], unread = false } = command;
  let manager: Socket | undefined;
  try {
    const request = { line, cwd, shell: shellOf(command), env: process.env, hosts, alsoRead, alsoWrite, unread };
    manager = await reachManager(command.connection, command.session, command.tool);
    const nextReply = repliesOf(manager);
    send(manager, { type: 'prepare', request });
    const reply = await nextReply();
    if (reply?.type !== 'launch') throw new Error(reply?.type === 'failed' ? reply.why : 'Its manager has stopped');

    const status = await run(reply.launch, cwd, manager);
    send(manager, { type: 'exited' });
    await nextReply();
    return status;
  } catch (error) {
    notice(`Nothing ran, because the sandbox cannot start. ${messageOf(error)}`);
    return NOT_RUN;
  } finally {
    manager?.destroy();
  }
}

/** Runs a line with all the user's rights, and gives its status. It never rejects. */
export async function runOutside(command: Command, env = withoutZonegate(process.env)): Promise<number> {
  try {
    const options = { cwd: command.cwd, env, stdio: 'inherit' } as const;
    const child = spawn(shellOf(command), ['-c', command.line], options);
    return await statusOf(child, (signal) => child.kill(signal));
  } catch (error) {
    notice(`Nothing ran. ${messageOf(error)}`);
    return NOT_RUN;
  }
}

export function shellOf({ shell = 'bash', cwd = process.cwd() }: Command): string {
  const found = findProgram(shell, trustedPath([cwd]));
  if (!found) throw new Error(`Install the shell ${shell}`);
  return found;
}

/** Prints notices as they come. The function gives the manager's next other message, or nothing once it has gone. */
function repliesOf(manager: Socket): () => Promise<ToLauncher | undefined> {
  let deliver: ((reply?: ToLauncher) => void) | undefined;
  onMessage(manager, (message: ToLauncher) => (message.type === 'notice' ? notice(message.text) : deliver?.(message)));
  manager.on('close', () => deliver?.());
  return () =>
    new Promise((resolve) => {
      deliver = resolve;
      if (manager.destroyed) resolve(undefined);
    });
}

async function run(launch: Launch, cwd: string, manager: Socket): Promise<number> {
  const { program, args, env, bubblewrap } = launch;
  const early: NodeJS.Signals[] = [];
  let hasStarted = false;
  const forward = (signal: NodeJS.Signals): void => {
    if (hasStarted) send(manager, { type: 'signal', signal });
    else early.push(signal);
  };
  const onStart = (pid: number): void => {
    hasStarted = true;
    send(manager, { type: 'started', pid });
    early.forEach(forward);
  };

  if (!bubblewrap) {
    const child = spawn(program, args, { cwd, env, stdio: 'inherit', detached: true });
    if (child.pid) onStart(child.pid);
    return statusOf(child, forward);
  }
  const { child, hasRun } = startBubblewrap(launch, bubblewrap, onStart);
  const status = await statusOf(child, forward);
  if (status < 128 && !(await hasRun)) throw new Error((await whyNoSandbox()) ?? 'Bubblewrap says why above');
  return status;
}
