import { chmodSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds Zonegate's state, and the files in it. */
export interface Home {
  folder: string;
  database: string;
  /** How to reach the running sidecar. */
  serverFile: string;
  keyFile: string;
  /** What `setup` keeps for each host. */
  hostsFolder: string;
}

/** Creates the folder on first use, and keeps it private to its owner. */
export function openHome(path = process.env.ZONEGATE_HOME || join(homedir(), '.zonegate')): Home {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  chmodSync(path, 0o700);
  const folder = realpathSync(path);
  return {
    folder,
    database: join(folder, 'zonegate.db'),
    serverFile: join(folder, 'server.json'),
    keyFile: resolve(process.env.ZONEGATE_KEY || join(folder, 'user.key')),
    hostsFolder: join(folder, 'hosts'),
  };
}
