import type { Server, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange } from '../route.js';

const POLL_MS = 150;

/**
 * Pauses between two looks at the store, which is all that sidecars share. Gives false if the wait should end:
 * the client has left, or the server is shutting down.
 */
export async function pause({ request }: Pick<Exchange, 'request'>): Promise<boolean> {
  await sleep(POLL_MS);
  const socket = request.socket as Socket & { server: Server };
  return !socket.destroyed && socket.server.listening;
}
