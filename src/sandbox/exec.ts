import { readConnection } from '../client/adapters/connect.js';
import { Refusal, Zonegate } from '../client/index.js';
import { sha256 } from '../util/digest.js';
import { NOT_RUN, notice } from './notice.js';
import { runLeaving } from './outside.js';
import { runConfined } from './run.js';

export const DEFAULT_TOOL = 'shell';

export interface ExecOptions {
  session?: string | undefined;
  tool?: string | undefined;
  /** The file with the sidecar's address and a token. */
  connection?: string | undefined;
}

/** Checks a line, runs it where the answer says, and gives its status. */
export async function exec(line: string, options: ExecOptions): Promise<number> {
  const { tool = DEFAULT_TOOL } = options;
  try {
    const connection = readConnection(options.connection);
    const name = options.session || process.env.ZONEGATE_SESSION || `exec-${sha256(process.cwd()).slice(0, 12)}`;
    const session = new Zonegate(connection).session(name);
    const answer = await session.check(tool, { command: line }, { confine: true });
    if (!answer.allow) throw Refusal.of(tool, answer);

    const command = { connection, session: name, tool, line, hosts: answer.hosts, wholePath: answer.whole_path };
    const status = await (answer.confined === false ? runLeaving(command) : runConfined(command));
    await session.result(answer.call, { status });
    return status;
  } catch (error) {
    const { message, reasons } = Refusal.unchecked(tool, error);
    for (const text of new Set([message, ...reasons.flatMap(({ fix }) => fix ?? [])])) notice(text);
    return NOT_RUN;
  }
}
