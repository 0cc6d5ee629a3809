import type { Duplex } from 'node:stream';
import type { ConnectionOptions } from '../client/connection.js';

/** What a session's manager is started with. */
export interface ManagerSettings {
  connection: ConnectionOptions;
  session: string;
  tool: string;
  /** The session's own folder, which holds its socket and its scratch. */
  folder: string;
}

export interface CommandRequest {
  line: string;
  cwd: string;
  shell: string;
  env: NodeJS.ProcessEnv;
  hosts: string[];
  alsoRead: string[];
  alsoWrite: string[];
  unread: boolean;
}

/** What the launcher starts. It does so itself, so that the command gets its very stdin, stdout and stderr. */
export interface Launch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** Where there is bubblewrap: what it reads from the descriptors that `linux/descriptors.ts` names. */
  bubblewrap?: { options: string[]; sources: string[] };
}

export type ToManager =
  | { type: 'prepare'; request: CommandRequest }
  | { type: 'started'; pid: number }
  | { type: 'signal'; signal: NodeJS.Signals }
  | { type: 'exited' };

export type ToLauncher =
  | { type: 'launch'; launch: Launch }
  | { type: 'failed'; why: string }
  | { type: 'notice'; text: string }
  | { type: 'settled' };

export function send(stream: Duplex, message: ToManager | ToLauncher): void {
  if (stream.writable) stream.write(`${JSON.stringify(message)}\n`);
}

/** Calls `receive` with each line of JSON. */
export function onMessage<Message>(stream: Duplex, receive: (message: Message) => void): void {
  let unfinished = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) receive(JSON.parse(line));
  });
}
