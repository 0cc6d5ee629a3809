import { type Command, Option } from 'commander';
import type { Upstream } from '../../client/adapters/mcp/upstream.js';
import { ZonegateError } from '../../util/errors.js';
import { repeated } from '../options.js';

export const connectionOption = (): Option =>
  new Option('--connection <file>', 'the address and token that setup wrote (default: $ZONEGATE_URL, $ZONEGATE_TOKEN)');

export interface McpServerOptions {
  url?: string;
  header?: string[];
}

/** How a command names an MCP server. */
export function addServerOptions(command: Command): Command {
  return command
    .argument('[command...]', "the server's command line, after --")
    .option('--url <url>', 'a server that speaks Streamable HTTP; $ZONEGATE_MCP_BEARER is sent as its token')
    .option('--header <line>', 'a header for --url, as "Name: value" (repeatable)', repeated)
    .passThroughOptions();
}

export function upstreamOf(command: string[], { url, header = [] }: McpServerOptions): Upstream {
  if ((url === undefined) === (command.length === 0)) {
    throw new ZonegateError('invalid_request', "Give either the server's command after --, or --url");
  }
  if (url === undefined) return { command };
  if (!/^https?:/i.test(url) || !URL.canParse(url)) {
    throw new ZonegateError('invalid_request', `--url ${url}: give a URL that starts with http:// or https://`);
  }
  const headers = header.map((line) => {
    const [, name, value] = /^\s*([\w-]+):\s*(.*?)\s*$/.exec(line) ?? [];
    if (name === undefined) throw new ZonegateError('invalid_request', '--header: write it as "Name: value"');
    return [name, value];
  });
  const bearer = process.env.ZONEGATE_MCP_BEARER;
  if (bearer) headers.push(['authorization', `Bearer ${bearer}`]);
  return { url: new URL(url), headers: Object.fromEntries(headers) };
}
