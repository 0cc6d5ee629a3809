import { reasonsAsText } from '../client/refusal.js';
import type { Session } from '../client/session.js';
import { CONNECTS } from '../schema/sandbox.js';
import { messageOf } from '../util/errors.js';

/** The URL as which a connection is checked. */
export function frontPageOf(host: string, port: number): string {
  const name = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
  if (port === 443) return `https://${name}/`;
  return port === 80 ? `http://${name}/` : `http://${name}:${port}/`;
}

/** Checks a connection. Gives nothing if it may be opened, and otherwise what to tell the user. */
export async function whyNotConnect(
  session: Session,
  tool: string,
  host: string,
  port: number,
): Promise<string | undefined> {
  const url = frontPageOf(host, port);
  const refused = `Refused a connection to ${host}:${port}.`;
  try {
    const answer = await session.check(tool + CONNECTS, { url }, { cwd: null });
    if (answer.allow) return undefined;
    const fix = answer.reasons.find(({ decision }) => decision === answer.decision)?.fix;
    const next = answer.decision === 'deny' ? `"zonegate explain ${answer.id}" says more.` : '';
    return [refused, reasonsAsText(answer), next, fix && `For the user: ${fix}`].filter(Boolean).join(' ');
  } catch (error) {
    return `${refused} It could not be checked. ${messageOf(error)}`;
  }
}
