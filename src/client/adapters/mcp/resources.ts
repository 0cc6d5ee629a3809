import { fileURLToPath } from 'node:url';
import type { JSONRPCRequest } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { isObject } from '../../../util/json.js';
import type { Session } from '../../index.js';

const TOOL = 'resources/read';
/** Any other scheme is the server's own, and names nothing outside it. */
const OUTSIDE = /^(?:https?|ftps?|wss?|file):$/;

/** Some hosts let the model choose a resource's address, which can carry data out as a fetch can, or name any file. */
export class Resources {
  readonly #listed = new LRUCache<string, true>({ max: 50_000 });

  learn(resources: unknown): void {
    for (const resource of Array.isArray(resources) ? resources : [])
      if (isObject(resource) && typeof resource.uri === 'string') this.#listed.set(resource.uri, true);
  }

  /** Throws `Refusal` if a request names a web address or a file that the server did not list, and that may not be read. */
  async authorize({ method, params }: JSONRPCRequest, session: Session, signal: AbortSignal): Promise<void> {
    if (method !== TOOL && method !== 'resources/subscribe') return;
    const uri = String(params?.uri);
    const scheme = URL.canParse(uri) ? new URL(uri).protocol : undefined;
    if (this.#listed.has(uri) || (scheme && !OUTSIDE.test(scheme))) return;
    const { call } = await session.authorize(TOOL, { uri: scheme === 'file:' ? fileURLToPath(uri) : uri }, { signal });
    // The proxy reports the resource as content, as it does any other.
    await session.result(call, {});
  }
}
