import type { Command } from 'commander';
import { z } from 'zod';
import type { Upstream } from '../../client/adapters/mcp/upstream.js';
import { defaultBundle } from '../../policy/bundle.js';
import { findPackTool } from '../../targets/tools/packs.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { isObject } from '../../util/json.js';
import { readText } from '../../util/text-file.js';
import { VERSION } from '../../util/version.js';
import { parseYaml } from '../../util/yaml.js';
import { addServerOptions, type McpServerOptions, upstreamOf } from '../hosts/options.js';
import { type ListedTool, suggestDeclarations } from '../hosts/suggest.js';
import { note, print } from '../output.js';

const hints = z.object({ readOnlyHint: z.boolean().optional(), openWorldHint: z.boolean().optional() });
const listSchema = z.object({
  tools: z.array(z.object({ name: z.string(), inputSchema: z.unknown().optional(), annotations: hints.optional() })),
});

export function register(program: Command): void {
  const tools = program.command('tools').description('work with tool declarations').enablePositionalOptions();
  addServerOptions(tools.command('suggest').description("draft declarations from an MCP server's schemas"))
    .option('--file <file>', 'read the result of tools/list from a file, and start no server')
    .option('--prefix <text>', "put this before each tool's name, as in mcp__mail__", '')
    .action(
      async (command: string[], { file, prefix, ...server }: McpServerOptions & { file?: string; prefix: string }) => {
        const listed = file
          ? parseYaml(listSchema, readText(file), file).tools
          : await list(upstreamOf(command, server));
        print(suggestDeclarations(withoutPackTools(listed, prefix), prefix).trimEnd());
      },
    );
}

/** Tells of the packs that have some of the tools. A draft would replace a pack's declaration, so those get none. */
function withoutPackTools(tools: ListedTool[], prefix: string): ListedTool[] {
  const { declarations } = defaultBundle();
  const counts = new Map<string, number>();
  const others = tools.filter(({ name, inputSchema }) => {
    const params = isObject(inputSchema) && isObject(inputSchema.properties) ? Object.keys(inputSchema.properties) : [];
    const found = findPackTool(declarations, prefix + name, Object.fromEntries(params.map((param) => [param, true])));
    if (found) counts.set(found.pack, (counts.get(found.pack) ?? 0) + 1);
    return !found;
  });
  for (const [pack, count] of counts)
    note(
      `The pack "${pack}" declares ${count} of these tools, so they are left out. Run: zonegate grant --pack ${pack}`,
    );
  return others;
}

async function list(upstream: Upstream): Promise<ListedTool[]> {
  const [{ Client }, { transportTo }] = await Promise.all([
    import('@modelcontextprotocol/client'),
    import('../../client/adapters/mcp/upstream.js'),
  ]);
  // Some servers list a tool only to a host that can serve it.
  const capabilities = { elicitation: {}, sampling: {} };
  const client = new Client(
    { name: 'zonegate', version: VERSION },
    { capabilities, versionNegotiation: { mode: 'auto' } },
  );
  try {
    await client.connect(transportTo(upstream));
    return (await client.listTools()).tools;
  } catch (error) {
    throw new ZonegateError('unavailable', `The MCP server did not list its tools: ${messageOf(error)}`);
  } finally {
    await client.close();
  }
}
