import { readFileSync } from 'node:fs';
import { isObject } from '../../../util/json.js';
import { Connection } from '../../connection.js';
import { Session } from '../../session.js';
import { readConnection } from '../connect.js';
import { textAt } from './host.js';
import { HOOK_HOSTS } from './hosts.js';

// Hosts run the tool after any other status, and after their own timeout, which is 30 seconds at the least.
const BLOCK = 2;
const DEADLINE = 20_000;

/** One run of the hook: an event on standard input, and an answer on standard output. */
export async function runHook(hostName: string, connectionFile: string | undefined): Promise<void> {
  process.on('uncaughtException', fail);
  setTimeout(() => fail(new Error(`No answer within ${DEADLINE} ms`)), DEADLINE).unref();
  try {
    const answer = await handle(hostName, connectionFile);
    if (answer === undefined) process.exit(0);
    process.stdout.write(JSON.stringify(answer));
  } catch (error) {
    fail(error as Error);
  }
}

async function handle(guard: string, connectionFile: string | undefined): Promise<object | undefined> {
  const host = HOOK_HOSTS.find(({ name }) => name === guard);
  if (!host) throw new Error(`The host must be one of: ${HOOK_HOSTS.map(({ name }) => name).join(', ')}`);
  const connection = new Connection(readConnection(connectionFile));
  const input: unknown = JSON.parse(new TextDecoder().decode(readFileSync(0)));
  if (!isObject(input)) throw new Error("The hook's input must be a JSON object");
  const eventName = textAt(input, 'hook_event_name');
  if (!Object.hasOwn(host.handlers, eventName)) return undefined;

  const cwd = typeof input.cwd === 'string' ? input.cwd : null;
  const session = new Session(connection, textAt(input, 'session_id'), { cwd });
  const answer = await host.handlers[eventName]?.({ guard, session, input, connectionFile });
  // This process ends now, so an event that is still waiting is a failure.
  await connection.outbox.flush();
  return answer;
}

function fail({ message }: Error): never {
  process.stderr.write(`Zonegate could not handle this step, and so refuses it. ${message.replace(/\p{Cc}/gu, ' ')}\n`);
  process.exit(BLOCK);
}
