import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ConnectionOptions } from '../client/connection.js';
import { sha256 } from '../util/digest.js';
import { sessionsFolder, socketIn } from './folders.js';
import { andNothingElse } from './inherited.js';
import type { ManagerSettings } from './messages.js';

const PASSED_ON = /^(?:PATH|HOME|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;
// The system cuts a longer one short without a word.
const LONGEST_SOCKET_PATH = 103;

export function tryConnect(path: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** Connects to the session's manager, and starts it if there is none. */
export async function reachManager(options: ConnectionOptions, session: string, tool: string): Promise<Socket> {
  const url = options.url || process.env.ZONEGATE_URL;
  const token = options.token || process.env.ZONEGATE_TOKEN;
  // Sessions of different agents can have the same name, and must share nothing.
  const folder = join(sessionsFolder(), sha256(JSON.stringify([url, token, session, tool])).slice(0, 16));
  const path = socketIn(folder);
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) throw new Error('Set ZONEGATE_SANDBOX_DIR to a shorter path');
  const running = await tryConnect(path);
  if (running) return running;

  const complaint = await startManager({ connection: { ...options, url, token }, session, tool, folder });
  const started = await tryConnect(path);
  if (!started) throw new Error(`Its manager did not start. ${complaint}`);
  return started;
}

/** Waits until it listens or has failed, and gives what it wrote on stderr. */
async function startManager(settings: ManagerSettings): Promise<string> {
  mkdirSync(settings.folder, { recursive: true });
  // This path holds for a bundle in another folder of dist/ too.
  const entry = fileURLToPath(new URL('../sandbox/manager.js', import.meta.url));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const stdio = andNothingElse<'pipe'>(['pipe', 'pipe', 'pipe']);
  const options = { cwd: settings.folder, env, stdio, detached: true };
  const manager = spawn(process.execPath, [entry], options) as ChildProcessWithoutNullStreams;
  let complaint = '';
  manager.stderr.on('data', (chunk) => {
    complaint += chunk;
  });
  // The token goes by this way, since other users can read a command line.
  manager.stdin.on('error', () => {}).end(JSON.stringify(settings));
  await new Promise((resolve, reject) => {
    manager.stdout.once('data', resolve);
    manager.once('close', resolve).once('error', reject);
  });
  manager.stdout.destroy();
  manager.stderr.destroy();
  manager.unref();
  return complaint.trim();
}
