import { messageOf, ZonegateError } from './errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJsonBody(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new ZonegateError('invalid_json', `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

const [QUOTE, BACKSLASH, LIST, OBJECT] = Buffer.from('"\\[{');

/** Counts the objects and lists in JSON, without making them. */
export function refuseManyContainers(body: Uint8Array, most: number): void {
  let count = 0;
  for (let index = 0, isInString = false; index < body.length; index++) {
    const byte = body[index];
    if (byte === BACKSLASH) index++;
    else if (byte === QUOTE) isInString = !isInString;
    else if (!isInString && (byte === LIST || byte === OBJECT)) count++;
  }
  if (count > most)
    throw new ZonegateError(
      'too_large',
      `The body has more than ${most} objects and lists. Send it as text, in pieces`,
    );
}
