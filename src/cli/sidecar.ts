import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { DEFAULT_PORT, type Endpoint, requestJson } from '../client/transport.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { type Home, openHome } from '../util/home.js';
import { MINUTE } from '../util/time.js';

/** The API, as an admin. */
export interface Sidecar {
  endpoint: Endpoint;
  /** False if none was running, and this command serves itself. */
  running: boolean;
  get<Result>(path: string): Promise<Result>;
  post<Result>(path: string, body: unknown): Promise<Result>;
  delete(path: string, id: string): Promise<void>;
}

interface Announcement {
  url: string;
  token: string;
  pid: number;
}

/** Writes to the home how to reach this process. Gives a function that removes that. */
export function announce({ serverFile }: Home, url: string, token: string): () => void {
  const draft = `${serverFile}.${process.pid}`;
  try {
    writeFileSync(draft, JSON.stringify({ url, token, pid: process.pid }), { mode: 0o600 });
    renameSync(draft, serverFile);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new ZonegateError('unavailable', `Cannot write ${serverFile}: ${messageOf(error)}`);
  }
  return () => {
    if (announced(serverFile)?.pid === process.pid) rmSync(serverFile, { force: true });
  };
}

function announced(serverFile: string): Announcement | undefined {
  try {
    const announcement: Announcement = JSON.parse(readFileSync(serverFile, 'utf8'));
    process.kill(announcement.pid, 0);
    return announcement;
  } catch {
    return undefined;
  }
}

/** The sidecar that runs on this home, if one answers. */
export async function findSidecar({ serverFile }: Home): Promise<Sidecar | undefined> {
  const announcement = announced(serverFile);
  const sidecar = announcement && sidecarAt(announcement, true);
  return sidecar?.get('/v1/keys').then(
    () => sidecar,
    () => undefined,
  );
}

/** Whether a sidecar runs on this home, even if it cannot answer now. */
export function isAnnounced({ serverFile }: Home): boolean {
  return announced(serverFile) !== undefined;
}

/** The remote sidecar that the environment names, or else the local one if it answers. */
export async function runningSidecar(): Promise<Sidecar | undefined> {
  const { ZONEGATE_ADMIN_TOKEN: token, ZONEGATE_URL: url = `http://127.0.0.1:${DEFAULT_PORT}` } = process.env;
  return token ? sidecarAt({ url, token }, true) : findSidecar(openHome());
}

/** Runs `work` on the remote or local sidecar. If none is running, this process is one for as long as it takes. */
export async function withSidecar<Result>(work: (sidecar: Sidecar) => Promise<Result>): Promise<Result> {
  const running = await runningSidecar();
  if (running) return work(running);

  const home = openHome();
  const [{ startServer }, { pino }] = await Promise.all([import('../server/server.js'), import('pino')]);
  const log = pino({ level: 'error' }, pino.destination(2));
  const server = await startServer({ home, log, databaseUrl: process.env.ZONEGATE_DATABASE_URL || undefined });
  try {
    return await work(sidecarAt({ url: server.url, token: server.localToken }, false));
  } finally {
    await server.close();
  }
}

function sidecarAt({ url, token }: { url: string; token: string }, running: boolean): Sidecar {
  const endpoint = { url, token, timeout: 2 * MINUTE };
  return {
    endpoint,
    running,
    get: (path) => requestJson(endpoint, 'GET', path),
    post: (path, body) => requestJson(endpoint, 'POST', path, body),
    delete: (path, id) => requestJson(endpoint, 'DELETE', `${path}/${encodeURIComponent(id)}`),
  };
}
