import { readFileSync } from 'node:fs';
import { Connection } from '../../client/connection.js';
import { readConnection } from '../connect.js';
import { handle } from './events.js';

// Claude Code runs the tool after any other status, and after its own timeout, which is 30 seconds at the least.
const BLOCK = 2;
const DEADLINE = 20_000;

/** One run of the hook: an event on standard input, and an answer on standard output. */
export async function runHook(connectionFile: string | undefined): Promise<void> {
  process.on('uncaughtException', fail);
  setTimeout(() => fail(new Error(`No answer within ${DEADLINE} ms`)), DEADLINE).unref();
  try {
    const connection = new Connection(readConnection(connectionFile));
    const answer = await handle(connection, JSON.parse(new TextDecoder().decode(readFileSync(0))));
    if (answer !== undefined) process.stdout.write(JSON.stringify(answer));
  } catch (error) {
    fail(error as Error);
  }
}

function fail({ message }: Error): never {
  process.stderr.write(`Zonegate could not handle this step, and so refuses it. ${message.replace(/\p{Cc}/gu, ' ')}\n`);
  process.exit(BLOCK);
}
