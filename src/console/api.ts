import type { Caller } from '../schema/token.js';

export type Session = Caller & { token: string };

// Not a cookie: a browser sends those to every port of a host, and so to any server that the agent starts.
const SESSION = 'zonegate';

export function session(): Session | undefined {
  return JSON.parse(sessionStorage.getItem(SESSION) ?? 'null') ?? undefined;
}

export function mayChange(): boolean {
  return ['admin', 'approver'].includes(session()?.scope ?? '');
}

export function isPerson(): boolean {
  return session()?.person !== undefined;
}

export function keepSession(opened: Session): void {
  sessionStorage.setItem(SESSION, JSON.stringify(opened));
}

export async function signOut(): Promise<void> {
  if (mayChange()) await request('DELETE', `tokens/${session()?.id}`);
  sessionStorage.removeItem(SESSION);
}

export async function request<Result>(method: string, path: string, body?: object): Promise<Result> {
  const token = session()?.token;
  const response = await fetch(`/v1/${path}`, {
    method,
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    cache: 'no-store',
  }).catch(() => {
    throw new Error('The sidecar does not answer. Is "zonegate serve" running?');
  });
  const result = response.status === 204 ? undefined : await response.json();
  if (response.ok) return result;
  if (response.status === 401 && !path.startsWith('console/')) sessionStorage.removeItem(SESSION);
  throw new Error(result.detail);
}

export function get<Result>(path: string): Promise<Result> {
  return request('GET', path);
}
