import { once } from 'node:events';
import { chmodSync, lstatSync, rmSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import { type App, type AppOptions, openApp } from '../app.js';
import { messageOf, ZonegateError } from '../errors.js';
import { limits } from '../limits.js';
import { SECOND } from '../time.js';
import { newSecret } from '../tokens/tokens.js';
import { createApi } from './api.js';
import { problemOf, sendProblem } from './problem.js';

export interface ServerOptions extends AppOptions {
  log: Logger;
  host?: string;
  port?: number;
  /** Listen on this Unix socket, and not on a port. */
  socket?: string | undefined;
  requestsPerSecond?: number;
}

export interface RunningServer {
  app: App;
  /** `http://host:port`, or `unix:/path`. */
  url: string;
  /** An admin token that ends with this server. */
  localToken: string;
  /** Stops listening, lets requests under way finish, and closes the store. */
  close(): Promise<void>;
}

const GRACE = 5 * SECOND;
const TIMEOUTS = {
  headersTimeout: 10 * SECOND,
  requestTimeout: 30 * SECOND,
  keepAliveTimeout: 65 * SECOND,
  connectionsCheckingInterval: 2 * SECOND,
};

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, protect, requestsPerSecond = limits.requestsPerSecond } = options;
  const socket = options.socket && resolve(options.socket);
  const starting = problemOf(new ZonegateError('unavailable', 'Zonegate is starting'));
  let listener: RequestListener = (_, response) => sendProblem(response, starting);
  const server = createServer(TIMEOUTS, (request, response) => listener(request, response));

  // The policy must know the port in order to protect it, so listening comes first.
  const { url, ports } = socket ? await listenOnSocket(server, socket) : await listenOnPort(server, options);
  const paths = [...(protect?.paths ?? []), ...(socket ? [socket] : [])];
  const app = await openApp({ ...options, protect: { paths, ports } }).catch(async (error: unknown) => {
    await stop(server);
    throw error;
  });
  const localToken = newSecret();
  listener = createApi(app, log, { localToken, requestsPerSecond });
  return { app, url, localToken, close: () => stop(server).then(app.close) };
}

async function listenOnPort(
  server: Server,
  { host = '127.0.0.1', port = 0 }: ServerOptions,
): Promise<{ url: string; ports: number[] }> {
  await listening(server.listen(port, host), `${host}:${port}`);
  const bound = server.address() as AddressInfo;
  const reachableAt = ['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : bound.address;
  return {
    url: `http://${reachableAt.includes(':') ? `[${reachableAt}]` : reachableAt}:${bound.port}`,
    ports: [bound.port],
  };
}

async function listenOnSocket(server: Server, path: string): Promise<{ url: string; ports: number[] }> {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSocket() && !(await isAnswering(path))) rmSync(path);
  await listening(server.listen(path), path);
  // Tokens decide who may call. The agent may well run under another account.
  chmodSync(path, 0o666);
  return { url: `unix:${path}`, ports: [] };
}

async function isAnswering(path: string): Promise<boolean> {
  const probe = connect(path);
  return once(probe, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => probe.destroy());
}

async function listening(server: Server, place: string): Promise<void> {
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    const why = error.code === 'EADDRINUSE' ? 'it is in use. Is Zonegate already running?' : messageOf(error);
    throw new ZonegateError('unavailable', `Cannot listen on ${place}: ${why}`);
  });
}

async function stop(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const sweep = setInterval(() => server.closeIdleConnections(), 10);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}
