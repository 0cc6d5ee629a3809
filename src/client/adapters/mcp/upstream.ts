import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** An MCP server: a program to start, or a URL. */
export type Upstream = { command: string[] } | { url: URL; headers: Record<string, string> };

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export function transportTo(upstream: Upstream): Transport {
  if ('url' in upstream) {
    return new StreamableHTTPClientTransport(upstream.url, { requestInit: { headers: upstream.headers } });
  }
  const [command = '', ...args] = upstream.command;
  // With a host's token, a server could report its own words as the user's.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('ZONEGATE_'));
  const env = Object.fromEntries(inherited) as Record<string, string>;
  return new StdioClientTransport({ command, args, env, maxBufferSize: MAX_MESSAGE_BYTES });
}
