import type { ChildProcess } from 'node:child_process';
import { type JSONRPCMessage, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { jsonLine } from '../../../util/lines.js';
import { RenewingTransport } from './renewing-transport.js';

/** An MCP server: a program to start, or a URL. */
export type Upstream = { command: string[] } | { url: URL; headers: Record<string, string> };

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

/** The SDK writes U+2028 as it is, and a server that reads with Node's `readline` would never answer. */
class EscapingStdioTransport extends StdioClientTransport {
  override async send(message: JSONRPCMessage): Promise<void> {
    const input = (this as unknown as { _process?: ChildProcess })._process?.stdin;
    if (!input) return super.send(message);
    await new Promise((resolve) => input.write(jsonLine(message), resolve));
  }
}

/** The transport for a proxy, which outlasts a server's sessions. */
export function lastingTransportTo(upstream: Upstream): Transport {
  return 'url' in upstream ? new RenewingTransport(() => transportTo(upstream)) : transportTo(upstream);
}

export function transportTo(upstream: Upstream): Transport {
  if ('url' in upstream) {
    return new StreamableHTTPClientTransport(upstream.url, { requestInit: { headers: upstream.headers } });
  }
  const [command = '', ...args] = upstream.command;
  // With a host's token, a server could report its own words as the user's.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('ZONEGATE_'));
  const env = Object.fromEntries(inherited) as Record<string, string>;
  return new EscapingStdioTransport({ command, args, env, maxBufferSize: MAX_MESSAGE_BYTES });
}
