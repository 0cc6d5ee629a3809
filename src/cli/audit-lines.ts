import type { IncomingMessage } from 'node:http';
import { requestStream } from '../client/transport.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import type { Sidecar } from './sidecar.js';

/** The lines of a UTF-8 stream, as many at a time as have come. */
export async function* linesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let rest = '';
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield lines;
  }
  yield [rest + decoder.decode()];
}

export interface Streamed {
  /** About how many records it covers. */
  total: number;
  batches: AsyncIterable<string[]>;
}

/** Opens one of the API's streams of JSON lines. */
export async function openLines({ endpoint }: Sidecar, path: string, body?: object): Promise<Streamed> {
  const response = await requestStream(endpoint, body ? 'POST' : 'GET', path, body);
  return { total: Number(response.headers['zonegate-records']), batches: filledLinesOf(response) };
}

async function* filledLinesOf(response: IncomingMessage): AsyncGenerator<string[]> {
  try {
    for await (const lines of linesOf(response)) yield lines.filter((line) => line !== '');
  } catch (error) {
    throw new ZonegateError('unavailable', `The sidecar's answer broke off: ${messageOf(error)}`);
  }
}
