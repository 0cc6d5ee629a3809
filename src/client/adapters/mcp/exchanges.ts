import { randomUUID } from 'node:crypto';
import type { JSONRPCRequest, JSONRPCResponse, RequestId } from '@modelcontextprotocol/client';

/** A request of the proxy's own, under an id that neither side uses. */
export function ownRequest(method: string, params?: JSONRPCRequest['params']): JSONRPCRequest {
  return { jsonrpc: '2.0', id: `zonegate-${randomUUID()}`, method, params };
}

/** Requests that await a response from one side. */
export class Exchanges {
  readonly #open = new Map<RequestId | undefined, PromiseWithEnds>();

  /** Sends a request and gives its response. It rejects if sending fails or `signal` aborts. */
  async start({ id }: JSONRPCRequest, send: () => unknown, signal: AbortSignal): Promise<JSONRPCResponse> {
    signal.throwIfAborted();
    try {
      return await new Promise((resolve, reject) => {
        this.#open.set(id, { resolve, reject });
        signal.addEventListener('abort', () => reject(signal.reason));
        Promise.resolve(send()).catch(reject);
      });
    } finally {
      this.#open.delete(id);
    }
  }

  /** Gives false if no request awaits this response. */
  finish(response: JSONRPCResponse): boolean {
    const exchange = this.#open.get(response.id);
    exchange?.resolve(response);
    return exchange !== undefined;
  }

  fail(id: RequestId, why: Error): void {
    this.#open.get(id)?.reject(why);
  }

  failAll(why: Error): void {
    for (const { reject } of this.#open.values()) reject(why);
  }
}

interface PromiseWithEnds {
  resolve(response: JSONRPCResponse): void;
  reject(why: unknown): void;
}
