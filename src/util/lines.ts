import type { Readable } from 'node:stream';

/** The lines of a stream, which end only at LF. From Node 24 on, `readline` also ends one at U+2028 and U+2029. */
export async function* linesOf(input: Readable): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of input.setEncoding('utf8') as AsyncIterable<string>) {
    const [first, ...more] = chunk.split('\n');
    unfinished += first;
    for (const part of more) {
      yield unfinished;
      unfinished = part;
    }
  }
  if (unfinished !== '') yield unfinished;
}

/** A value as one line of JSON, with nothing in it that any reader takes for a line's end. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;
}
