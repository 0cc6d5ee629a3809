import type { IncomingMessage } from 'node:http';
import { ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';
import type { Hold } from './held-bodies.js';

/** `express.raw()` would do the same at several times the cost. The rest of a refused body is read and dropped. */
export function readBody(request: IncomingMessage, maxBytes: number, hold: Hold): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const admit = (bytes: number): void => {
      if (bytes > maxBytes) throw new ZonegateError('too_large', `The body is larger than ${maxBytes} bytes`);
      hold.growTo(bytes);
    };
    const announced = Number(request.headers['content-length'] ?? 0);
    admit(announced);
    // A large body is copied as it comes, since to join it at its end would hold up other requests.
    const whole = announced > limits.mainThreadChars ? Buffer.allocUnsafeSlow(announced) : undefined;
    const chunks: Buffer[] = [];
    let size = 0;
    const onEnd = (): void => resolve(whole ?? (chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    const onData = (chunk: Buffer): void => {
      try {
        admit(size + chunk.length);
        if (whole) chunk.copy(whole, size);
        else chunks.push(chunk);
        size += chunk.length;
      } catch (error) {
        request.off('data', onData).off('end', onEnd);
        reject(error);
      }
    };
    request.on('data', onData).on('end', onEnd);
    request.on('error', () => reject(new ZonegateError('invalid_request', 'The connection closed inside the body')));
  });
}
