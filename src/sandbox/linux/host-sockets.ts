import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { entryAt, realPathOf } from '../paths.js';

const LISTENING = '0A';
// As /proc/net spells 127.0.0.1, ::1, and the addresses that stand for all.
const DIALLED_AS: Record<string, string> = {
  '0100007F': '127.0.0.1',
  '00000000': '127.0.0.1',
  '00000000000000000000000000000000': '127.0.0.1',
  '00000000000000000000000001000000': '::1',
};

/** The ports that are open on the host's loopback, each with the address at which it answers. */
export async function hostPorts(): Promise<Map<number, string>> {
  // The kernel takes several milliseconds over each table.
  const files = ['/proc/net/tcp6', '/proc/net/tcp'].filter(existsSync);
  const tables = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  const ports = new Map<number, string>();
  for (const table of tables) {
    for (const row of table.split('\n')) {
      const [, local = '', , state] = row.trim().split(/\s+/);
      const [address = '', port = ''] = local.split(':');
      const dialled = DIALLED_AS[address];
      if (state === LISTENING && dialled) ports.set(Number.parseInt(port, 16), dialled);
    }
  }
  return ports;
}

/** The files of the unix sockets that programs outside the sandbox have open. A read-only mount does not close them. */
export function hostSocketFiles(): string[] {
  const paths = new Set(hostSocketNames().filter(isAbsolute));
  return [...paths].flatMap((path) => realPathOf(path) ?? []).filter((path) => entryAt(path)?.isSocket());
}

/** A socket may have been opened by a relative path, so only its last name is compared. */
export function mayBeHostSocket(path: string): boolean {
  return hostSocketNames().some((name) => basename(name) === basename(path));
}

function hostSocketNames(): string[] {
  const named = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\S.*)$/gm);
  return [...named].map(([, name = '']) => name);
}
