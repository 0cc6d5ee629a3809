import type { IncomingMessage } from 'node:http';
import { ZonegateError } from '../../util/errors.js';

/** `express.raw()` would do the same at several times the cost. */
export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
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
      if (size <= maxBytes) resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
    });
  });
}
