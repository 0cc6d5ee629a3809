import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '../schema/event.js';
import { Outbox } from './outbox.js';
import { DEFAULT_PORT, type Endpoint, RequestError, requestJson } from './transport.js';
import { resultInPieces } from './values.js';

export interface ConnectionOptions {
  /** `http://host:port`, `https://…` or `unix:/path`. The default is `$ZONEGATE_URL`, or else port 7399 on loopback. */
  url?: string | undefined;
  /** The default is `$ZONEGATE_TOKEN`. */
  token?: string | undefined;
  /** How long the sidecar may stay silent before a call is refused, in milliseconds. The default is 10,000. */
  timeout?: number | undefined;
}

export const CHECK_IN_INTERVAL = 60_000;
const CHARS_A_MILLISECOND = 100;
const BUSY_PAUSE = 500;

/** Requests to the sidecar. None overtakes an event that was reported before it. */
export class Connection {
  readonly outbox = new Outbox((event) => this.#deliver(event));
  readonly #endpoint: Endpoint;
  readonly #checkedIn = new Map<string, number>();

  constructor({ url, token, timeout = 10_000 }: ConnectionOptions) {
    this.#endpoint = {
      url: (url || process.env.ZONEGATE_URL || `http://127.0.0.1:${DEFAULT_PORT}`).trim(),
      token: (token || process.env.ZONEGATE_TOKEN || '').trim(),
      timeout,
    };
  }

  /** Calls any endpoint, once the events reported so far have arrived. Throws `RequestError`. */
  async request<Result>(method: string, path: string, body?: unknown, headers?: Endpoint['headers']): Promise<Result> {
    await this.outbox.flush();
    return this.send(method, path, body, 0, headers);
  }

  /** The same, at once. `patience` adds to the timeout. */
  async send<Result>(
    method: string,
    path: string,
    body?: unknown,
    patience = 0,
    headers?: Endpoint['headers'],
  ): Promise<Result> {
    const endpoint = this.#endpoint;
    if (!endpoint.token) {
      throw new RequestError(
        'unauthenticated',
        'Zonegate needs a token. Set $ZONEGATE_TOKEN to the output of: zonegate token create --scope host',
      );
    }
    const timeout = endpoint.timeout + patience;
    // A sidecar that is busy with large requests has not taken this one, and soon has room for it.
    for (const deadline = performance.now() + timeout; ; await sleep(BUSY_PAUSE)) {
      try {
        return await requestJson({ ...endpoint, timeout, headers }, method, path, body);
      } catch (error) {
        if ((error as RequestError).code !== 'busy' || performance.now() > deadline) throw error;
      }
    }
  }

  async #deliver(event: Event): Promise<void> {
    // A large event takes long to index. If it timed out each time, it would hold up every check for good.
    const send = (each: Event) =>
      this.send('POST', '/v1/events', each, Math.floor(JSON.stringify(each).length / CHARS_A_MILLISECOND));
    try {
      await send(event);
    } catch (error) {
      if ((error as RequestError).code !== 'too_large' || event.type !== 'tool_result') throw error;
      const { type: _, call, result, ...place } = event;
      for (const piece of resultInPieces(call, JSON.stringify(result ?? null))) await send({ ...place, ...piece });
    }
  }

  /** Tells `zonegate doctor` that this guard is at work, at most once a minute for each stage. It never rejects. */
  async checkIn(guard: string, stage: 'start' | 'prompt' | 'call'): Promise<void> {
    const key = `${stage} ${guard}`;
    if (Date.now() - (this.#checkedIn.get(key) ?? 0) < CHECK_IN_INTERVAL) return;
    this.#checkedIn.set(key, Date.now());
    await this.send('POST', '/v1/guards', { guard, stage }).catch((error: RequestError) => {
      if (error.code === 'unreachable') this.#checkedIn.delete(key);
    });
  }
}
