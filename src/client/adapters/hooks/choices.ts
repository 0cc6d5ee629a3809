import { readFileSync } from 'node:fs';

/** What `setup` settled for a host, in the file that also holds its address and token. */
export interface Choices {
  /** Commands run in the sandbox. */
  confine?: boolean;
  /** With `false`, an allow replaces the host's own prompt. */
  hostPrompts?: boolean;
  /** A project's hooks run as the user's own do. */
  trustProjects?: boolean;
}

/** A file that cannot be read settles nothing, and is left for `readConnection` to report. */
export function readChoices(connectionFile: string | undefined): Choices {
  if (connectionFile === undefined) return {};
  try {
    const { confine, hostPrompts, trustProjects } = JSON.parse(new TextDecoder().decode(readFileSync(connectionFile)));
    return { confine: confine === true, hostPrompts: hostPrompts !== false, trustProjects: trustProjects === true };
  } catch {
    return {};
  }
}
