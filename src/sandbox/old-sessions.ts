import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../util/time.js';
import { socketIn } from './folders.js';
import { tryConnect } from './manager-client.js';
import { entryAt } from './paths.js';

const SCRATCH_LIFE = 7 * DAY;

/** No host says for sure when a session is over, so its scratch is kept until it has long been unused. */
export async function removeOldSessions(sessions: string): Promise<void> {
  for (const name of await readdir(sessions)) {
    const folder = join(sessions, name);
    const age = Date.now() - (entryAt(folder)?.mtimeMs ?? Date.now());
    if (!/^[0-9a-f]{16}$/.test(name) || age < SCRATCH_LIFE) continue;
    const manager = await tryConnect(socketIn(folder));
    manager?.destroy();
    // What cannot be removed now is left to the system's own cleaning of /tmp.
    if (!manager) await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
