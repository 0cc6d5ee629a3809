import { type JSONRPCRequest, PROTOCOL_VERSION_META_KEY, type Tool } from '@modelcontextprotocol/client';
import { isObject } from '../../../util/json.js';

const PLAIN = /^(?!=\?base64\?.*\?=$)[!-~](?:[\t -~]*[!-~])?$/;

/** Over HTTP, the 2026 revision repeats in headers the arguments that a tool's schema marks. A stdio host cannot. */
export class ParamHeaders {
  readonly #schemas = new Map<unknown, unknown>();

  learn(tools: unknown): void {
    for (const tool of Array.isArray(tools) ? (tools as Tool[]) : []) this.#schemas.set(tool?.name, tool?.inputSchema);
  }

  of({ method, params }: JSONRPCRequest): Record<string, string> {
    if (method !== 'tools/call' || !params?._meta?.[PROTOCOL_VERSION_META_KEY]) return {};
    return Object.fromEntries(headersIn(this.#schemas.get(params.name), params.arguments));
  }
}

function headersIn(schema: unknown, value: unknown): [string, string][] {
  if (!isObject(schema) || value === undefined || value === null) return [];
  if (isObject(value)) {
    return Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => headersIn(inner, value[key]));
  }
  const name = schema['x-mcp-header'];
  const text = String(value);
  const encoded = PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  return typeof name === 'string' ? [[`Mcp-Param-${name}`, encoded]] : [];
}
