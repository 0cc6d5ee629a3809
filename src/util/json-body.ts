import { messageOf, ZonegateError } from './errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJsonBody(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new ZonegateError('invalid_json', `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}
