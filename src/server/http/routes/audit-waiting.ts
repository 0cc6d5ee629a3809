import type { Server, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { revokedAmong } from '../../../auth/tokens.js';
import { bearerOf } from '../access.js';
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

/** Whether the caller's token has neither expired nor been revoked since the request began. */
export async function isStillValid({
  app,
  caller,
  request,
}: Pick<Exchange, 'app' | 'caller' | 'request'>): Promise<boolean> {
  if (caller.expiresAt && Date.parse(caller.expiresAt) <= app.clock()) return false;
  if (caller.person) await app.signIns.confirm(caller, bearerOf(request), false);
  return (await app.store.all(revokedAmong({ ids: [caller.id] }))).length === 0;
}
