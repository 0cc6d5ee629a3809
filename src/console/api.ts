import type { Caller } from '../schema/token.js';
import { clearNotice, redraw } from './dom.js';
import { inPlainWords, OFFLINE } from './problems.js';

export type Session = Caller & { token: string };

// Not a cookie: a browser sends those to every port of a host, and so to any server that the agent starts.
const SESSION = 'zonegate';
const WHY_SIGNED_OUT = 'zonegate-signed-out';
const PATIENCE_MILLISECONDS = 60_000;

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
  sessionStorage.removeItem(WHY_SIGNED_OUT);
}

/** Leaves the tab signed out, whichever view is open. */
export function endSession(why = ''): void {
  sessionStorage.removeItem(SESSION);
  sessionStorage.setItem(WHY_SIGNED_OUT, why);
  clearNotice();
  redraw();
}

export function whySignedOut(): string {
  return sessionStorage.getItem(WHY_SIGNED_OUT) ?? '';
}

export async function signOut(): Promise<void> {
  if (mayChange()) await request('DELETE', `tokens/${session()?.id}`);
  endSession();
}

let clockLead = 0;

/** The time by the sidecar's clock, which is the one that judges a signature. */
export function sidecarTime(): number {
  return Date.now() + clockLead;
}

export async function request<Result>(method: string, path: string, body?: object): Promise<Result> {
  const token = path.startsWith('console/') ? undefined : session()?.token;
  const unanswered = (): never => {
    throw new Error(OFFLINE);
  };
  const response = await fetch(`/v1/${path}`, {
    method,
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    cache: 'no-store',
    signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
  }).catch(unanswered);
  // What is not JSON is a proxy's word that the sidecar is away.
  const result = response.status === 204 ? undefined : await response.json().catch(unanswered);
  clockLead = Date.parse(response.headers.get('date') ?? '') - Date.now() || 0;
  if (response.ok) return result;
  const why = inPlainWords(result?.detail ?? OFFLINE);
  if (response.status === 401 && token && token === session()?.token) endSession(why);
  throw new Error(why);
}

export function get<Result>(path: string): Promise<Result> {
  return request('GET', path);
}
