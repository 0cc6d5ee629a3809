import type { Logger } from 'pino';
import type { Verifier } from '../../auth/verifier.js';
import type { ActivePolicy } from '../../policy/active.js';
import { bundleFromBytes } from '../../policy/opa-bundle.js';
import { badBundle, claimedBy, MAX_BUNDLE_BYTES } from '../../policy/user-bundle.js';
import { messageOf } from '../../util/errors.js';
import { plainHttpUrl } from '../../util/http-url.js';
import { repeatJob } from '../../util/repeat-job.js';
import { type Clock, MINUTE, SECOND, toIso } from '../../util/time.js';

interface Followed {
  policies: ActivePolicy;
  verifier: Verifier;
  clock: Clock;
}

export interface FollowOptions {
  url: string;
  /** Between polls, in milliseconds. */
  interval?: number | undefined;
  /** Sent as a bearer token. */
  token?: string | undefined;
  log: Logger;
}

const FETCH_TIMEOUT = 30 * SECOND;
const LONGEST_BACK_OFF = 10 * MINUTE;

/** Throws unless `text` is a URL that can be followed. */
export function bundleUrl(text: string): string {
  return plainHttpUrl(text, 'A bundle URL is http or https, with no user name or password');
}

/** The URL as an audience and in logs. Its query may hold a secret, or differ between sidecars. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/, '');
}

/** The wait before the next poll. The jitter keeps a fleet from polling in step. */
export function pollDelay(interval: number, failures: number): number {
  return Math.min(interval * 2 ** failures, Math.max(interval, LONGEST_BACK_OFF)) * (0.8 + Math.random() * 0.2);
}

/** Polls a URL, and activates each newer signed bundle that it serves. Gives a function that stops it. */
export function followBundleUrl(app: Followed, options: FollowOptions): () => Promise<void> {
  const { interval = 30 * SECOND, token, log } = options;
  const { policies, verifier, clock } = app;
  const url = bundleUrl(options.url);
  const name = withoutQuery(url);
  let etag: string | null = null;

  async function poll(stopped: AbortSignal): Promise<void> {
    const { version, revision } = await policies.refresh();
    const headers = {
      'zonegate-revision': revision,
      ...(etag && { 'if-none-match': etag }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const served = await download(url, headers, stopped);
    if (!served) return;
    const bundle = bundleFromBytes(served.bytes);
    // Each store has an audience of its own, so a bundle for a whole fleet is signed for its URL.
    const isForUrl = claimedBy(bundle).audiences.includes(name);
    await policies.activate(bundle, isForUrl ? verifier.forAudience(name) : undefined);
    // A bundle that was refused is fetched again, since its key may be enrolled by then.
    etag = served.etag;
    const { current } = policies;
    if (current.version !== version)
      log.info({ version: current.version, policy: current.revision }, 'policy activated');
  }

  let failures = 0;
  policies.following = { url: name };
  const stop = repeatJob('following the policy', log, async (signal) => {
    const error = await poll(signal).then(() => undefined, describe);
    signal.throwIfAborted();
    failures = error === undefined ? 0 : failures + 1;
    policies.following = { url: name, checkedAt: toIso(clock()), error };
    if (error !== undefined) log.warn({ url: name, error }, 'policy not updated');
    return pollDelay(interval, failures);
  });
  return async () => {
    await stop();
    policies.following = undefined;
  };
}

/** Gives nothing if the bundle is unchanged. */
async function download(
  url: string,
  headers: Record<string, string>,
  stopped: AbortSignal,
): Promise<{ bytes: Buffer; etag: string | null } | undefined> {
  const ended = new AbortController();
  const end = (): void => ended.abort(new Error(`there was no whole answer within ${FETCH_TIMEOUT / SECOND} s`));
  const timer = setTimeout(end, FETCH_TIMEOUT);
  stopped.addEventListener('abort', end);
  try {
    stopped.throwIfAborted();
    const response = await fetch(url, { headers, signal: ended.signal });
    if (response.status === 304) return undefined;
    if (!response.ok) throw new Error(`the URL answered with status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_BUNDLE_BYTES) throw badBundle(`it is larger than ${MAX_BUNDLE_BYTES} bytes`);
      chunks.push(chunk);
    }
    return { bytes: Buffer.concat(chunks), etag: response.headers.get('etag') };
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', end);
    end();
  }
}

// `fetch` says only "fetch failed", and keeps the reason in its cause.
function describe(error: unknown): string {
  return messageOf(error instanceof TypeError && error.cause ? error.cause : error);
}
