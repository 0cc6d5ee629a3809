import type { Readable, Writable } from 'node:stream';
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCResponse,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type RequestId,
} from '@modelcontextprotocol/client';
import { jsonLine, linesOf } from '../../../util/lines.js';

/** Handles one message, and gives the response if it is a request that was not cancelled. */
export type Handler = (message: JSONRPCMessage) => Promise<JSONRPCResponse | undefined>;

export function errorResponse(id: RequestId | undefined, code: number, message: string): JSONRPCResponse {
  return { jsonrpc: '2.0', id, error: { code, message } };
}

export function writeLine(output: Writable, value: unknown): void {
  output.write(jsonLine(value));
}

/**
 * Serves a host over standard input and output until its input ends, and gives what is then still under way. The SDK's
 * own transport drops a batch, which older hosts may send.
 */
export async function serveLines(input: Readable, output: Writable, handle: Handler): Promise<Promise<void>[]> {
  async function answer(value: unknown): Promise<JSONRPCResponse | undefined> {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(value);
    } catch {
      const id = (value as { id?: RequestId } | null)?.id;
      return errorResponse(id, INVALID_REQUEST, 'This is not a JSON-RPC 2.0 message');
    }
    return handle(message);
  }

  async function answerLine(line: string): Promise<void> {
    let value: unknown;
    try {
      value = JSON.parse(line.trim());
    } catch (error) {
      return writeLine(output, errorResponse(undefined, PARSE_ERROR, (error as Error).message));
    }
    const isBatch = Array.isArray(value) && value.length > 0;
    const responses = (await Promise.all((isBatch ? (value as unknown[]) : [value]).map(answer))).filter(Boolean);
    if (responses.length > 0) writeLine(output, isBatch ? responses : responses[0]);
  }

  const underWay = new Set<Promise<void>>();
  for await (const line of linesOf(input)) {
    if (line.trim() === '') continue;
    const work: Promise<void> = answerLine(line).finally(() => underWay.delete(work));
    underWay.add(work);
  }
  return [...underWay];
}
