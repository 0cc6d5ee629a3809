import type { IncomingMessage } from 'node:http';
import { messageOf, ZonegateError } from '../../util/errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The request's JSON. `express.json()` would do the same at several times the cost. */
export function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const refuseSize = (): void => reject(new ZonegateError('too_large', `The body is larger than ${maxBytes} bytes`));
    if (Number(request.headers['content-length']) > maxBytes) return refuseSize();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      if (size > maxBytes) return;
      size += chunk.length;
      if (size > maxBytes) refuseSize();
      else chunks.push(chunk);
    });
    request.on('error', () => reject(new ZonegateError('invalid_request', 'The connection closed inside the body')));
    request.on('end', () => {
      if (size > maxBytes) return;
      try {
        resolve(JSON.parse(utf8.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))));
      } catch (error) {
        reject(new ZonegateError('invalid_json', `The body is not JSON in UTF-8: ${messageOf(error)}`));
      }
    });
  });
}
