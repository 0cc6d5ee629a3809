import { once } from 'node:events';
import { chmodSync, lstatSync, rmSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { newSecret } from '../auth/tokens.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { limits } from '../util/limits.js';
import { SECOND } from '../util/time.js';
import { type App, type AppOptions, openApp } from './app.js';
import { createApi } from './http/api.js';
import { problemOf, sendProblem } from './http/problem.js';

export interface ServerOptions extends AppOptions {
  log: Logger;
  host?: string;
  port?: number;
  /** Listen on this Unix socket, and not on a port. */
  socket?: string | undefined;
  requestsPerSecond?: number;
  /** Starts work that lasts as long as `app` does, and gives a function that stops it. */
  alongside?: (app: App) => () => Promise<void>;
}

export interface RunningServer {
  /** Another one, once the store has been restored. */
  readonly app: App;
  /** `http://host:port`, or `unix:/path`. */
  url: string;
  /** An admin token that ends with this server. */
  localToken: string;
  /** Stops listening, lets requests under way finish, and closes the store. */
  close(): Promise<void>;
}

const GRACE = 5 * SECOND;
const REOPEN_AFTER = SECOND / 2;
const TIMEOUTS = {
  headersTimeout: 10 * SECOND,
  requestTimeout: 30 * SECOND,
  keepAliveTimeout: 65 * SECOND,
  connectionsCheckingInterval: 2 * SECOND,
};

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, protect, requestsPerSecond = limits.requestsPerSecond } = options;
  const socket = options.socket && resolve(options.socket);
  const localToken = newSecret();
  let listener = refusing(new ZonegateError('unavailable', 'Zonegate is starting'));
  const server = createServer(TIMEOUTS, (request, response) => listener(request, response));

  // The policy must know the port in order to protect it, so listening comes first.
  const { url, ports } = socket ? await listenOnSocket(server, socket) : await listenOnPort(server, options);
  const paths = [...(protect?.paths ?? []), ...(socket ? [socket] : [])];
  let reopening: Promise<void> | undefined;

  async function open(): Promise<{ app: App; close(): Promise<void> }> {
    const app = await openApp({ ...options, protect: { paths, ports } });
    const stopWork = options.alongside?.(app);
    listener = createApi(app, log, { localToken, requestsPerSecond });
    app.store.onReplaced = () => {
      app.store.onReplaced = undefined;
      reopening = reopen();
    };
    return {
      app,
      async close() {
        await stopWork?.();
        await app.close();
      },
    };
  }

  /** Nothing that was cached of one store may be used for the next. */
  async function reopen(): Promise<void> {
    log.warn('the store was replaced, and is opened anew');
    listener = refusing(new ZonegateError('unavailable', 'The store was replaced, and is being opened anew'));
    await opened.close();
    while (server.listening) {
      try {
        opened = await open();
        return;
      } catch (error) {
        listener = refusing(error);
        await sleep(REOPEN_AFTER);
      }
    }
  }

  let opened = await open().catch(async (error: unknown) => {
    await stop(server);
    throw error;
  });
  return {
    get app() {
      return opened.app;
    },
    url,
    localToken,
    async close() {
      await stop(server);
      await reopening;
      await opened.close();
    },
  };
}

function refusing(error: unknown): RequestListener {
  return (_, response) => sendProblem(response, problemOf(error));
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
