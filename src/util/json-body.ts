import { messageOf, ZonegateError } from './errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJsonBody(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new ZonegateError('invalid_json', `The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

const [QUOTE, BACKSLASH, LIST, OBJECT, COMMA] = [0x22, 0x5c, 0x5b, 0x7b, 0x2c];

/** Counts the values in JSON, near enough, without making them. */
export function refuseManyValues(body: Uint8Array, most: number): void {
  if (body.length <= most) return;
  let count = 0;
  for (let index = 0; index < body.length; index++) {
    const byte = body[index];
    if (byte === QUOTE) index = endOfString(body, index);
    else if (byte === LIST || byte === OBJECT || byte === COMMA) count++;
  }
  if (count > most) throw new ZonegateError('too_large', `The body has more than ${most} JSON values`);
}

function endOfString(body: Uint8Array, start: number): number {
  for (let end = body.indexOf(QUOTE, start + 1); end >= 0; end = body.indexOf(QUOTE, end + 1)) {
    let backslashes = 0;
    while (body[end - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return body.length;
}
