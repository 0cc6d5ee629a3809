import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { CHECK_IN_INTERVAL, Connection } from '../../connection.js';
import { readConnection } from '../connect.js';
import { CLAUDE_CODE_GUARD, handle } from './events.js';

// Claude Code runs the tool after any other status, and after its own timeout, which is 30 seconds at the least.
const BLOCK = 2;
const DEADLINE = 20_000;

/** One run of the hook: an event on standard input, and an answer on standard output. */
export async function runHook(connectionFile: string | undefined): Promise<void> {
  process.on('uncaughtException', fail);
  setTimeout(() => fail(new Error(`No answer within ${DEADLINE} ms`)), DEADLINE).unref();
  try {
    const connection = new Connection(readConnection(connectionFile));
    const input = JSON.parse(new TextDecoder().decode(readFileSync(0)));
    const answer = await handle(connection, input);
    if (input.hook_event_name === 'PreToolUse' && isCheckInDue(connectionFile))
      await connection.checkIn(CLAUDE_CODE_GUARD, 'call');
    if (answer === undefined) process.exit(0);
    process.stdout.write(JSON.stringify(answer));
  } catch (error) {
    fail(error as Error);
  }
}

/** Each run is a new process, so a file's time stands for the last check-in. */
function isCheckInDue(connectionFile: string | undefined): boolean {
  if (connectionFile === undefined) return false;
  const stamp = `${connectionFile}.checked-in`;
  try {
    if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < CHECK_IN_INTERVAL) return false;
    writeFileSync(stamp, '');
  } catch {
    // A read-only folder costs only a request more.
  }
  return true;
}

function fail({ message }: Error): never {
  process.stderr.write(`Zonegate could not handle this step, and so refuses it. ${message.replace(/\p{Cc}/gu, ' ')}\n`);
  process.exit(BLOCK);
}
