import { messageOf, ZonegateError } from './errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJsonBody(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new ZonegateError('invalid_json', `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

const [QUOTE, BACKSLASH, LIST, OBJECT, COMMA] = Buffer.from('"\\[{,');

/** Counts the values in JSON, near enough, without making them. */
export function refuseManyValues(body: Uint8Array, most: number): void {
  let count = 0;
  for (let index = 0, isInString = false; index < body.length; index++) {
    const byte = body[index];
    if (byte === BACKSLASH) index++;
    else if (byte === QUOTE) isInString = !isInString;
    else if (!isInString && (byte === LIST || byte === OBJECT || byte === COMMA)) count++;
  }
  if (count > most)
    throw new ZonegateError('too_large', `The body has more than ${most} JSON values. Send it as text, in pieces`);
}
