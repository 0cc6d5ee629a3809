import { randomUUID } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { readConnection } from '../../client/adapters/connect.js';
import type { Upstream } from '../../client/adapters/mcp/upstream.js';
import { Zonegate } from '../../client/index.js';
import { addServerOptions, connectionOption, type McpServerOptions, upstreamOf } from '../hosts/options.js';
import { duration } from '../options.js';
import { inert, note } from '../output.js';

interface McpOptions extends McpServerOptions {
  connection?: string;
  name?: string;
  prefix?: string;
  session?: string;
  role?: string;
  cwd?: string;
  wait?: number;
}

const EXAMPLES = `
Examples:
  zonegate mcp -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  zonegate mcp --url https://mcp.acme.example/mcp`;

export function register(program: Command): void {
  addServerOptions(program.command('mcp').description('guard an MCP server: run this in its place'))
    .option('--name <name>', 'what to call the server in sources and in doctor')
    .option('--prefix <text>', "put this before each tool's name in grants and declarations")
    .addOption(
      new Option('--session <name>', 'share the session of a host (default: a new one)').env('ZONEGATE_SESSION'),
    )
    .option('--role <role>', 'make every call in this role')
    .option(
      '--cwd <dir>',
      'where the server resolves relative paths (default: refuse them, unless it is the filesystem server)',
    )
    .option('--wait <duration>', 'where the host cannot prompt, hold a call this long for a signed approval', duration)
    .addOption(connectionOption())
    .addHelpText('after', EXAMPLES)
    .action(serve);
}

async function serve(command: string[], options: McpOptions): Promise<void> {
  const upstream = upstreamOf(command, options);
  const [{ McpProxy }, { lastingTransportTo }] = await Promise.all([
    import('../../client/adapters/mcp/proxy.js'),
    import('../../client/adapters/mcp/upstream.js'),
  ]);
  const warn = (message: string): void => note(`zonegate: ${inert(message)}`);
  const server = lastingTransportTo(upstream);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close().finally(() => process.exit()));
  await new McpProxy({
    zonegate: new Zonegate(readConnection(options.connection)),
    server,
    input: process.stdin,
    output: process.stdout,
    name: options.name ?? nameOf(upstream),
    prefix: options.prefix ?? '',
    session: options.session || `mcp-${randomUUID()}`,
    role: options.role,
    cwd: options.cwd === undefined ? null : resolve(options.cwd),
    wait: options.wait,
    onWait: ({ tool, answer }) => warn(`${tool} waits for: zonegate approve ${answer.id}`),
    warn,
  }).run();
}

function nameOf(upstream: Upstream): string {
  if ('url' in upstream) return upstream.url.host;
  const [program = '', ...args] = upstream.command;
  const isLauncher = /^(?:node|npx|bunx|uvx|python3?)$/.test(basename(program));
  return basename((isLauncher && args.find((word) => !word.startsWith('-'))) || program);
}
