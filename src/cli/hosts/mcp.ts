import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { ZonegateError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { COMMAND, type Host } from './host.js';
import { commandLineOf, type ServerEntry, serversIn, setCommandLine } from './mcp-entries.js';

const LAUNCHER_WORD = /^(?:(?:.*\/)?(?:node|npx|npm|bunx|pnpm|env)|exec|dlx|-.*|\w+=.*)$/;
// A pack has a tool with a common name, such as `read_email`, only under a prefix that names its service.
const PACK_SERVICE = /^(?:gmail|google|outlook|slack|github)$/i;

/** The proxy's options and the server's own line, if `setup` wrote this line, for this installation or an earlier one. */
function unwrapped(line: string[] = []): { options: string[]; own: string[] } | undefined {
  const [, script = '', subcommand, ...rest] = line;
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const options = rest.slice(0, end);
  const isOurs = script.endsWith('/cli/main.js') && subcommand === 'mcp' && options.includes('--connection');
  return isOurs ? { options, own: rest.slice(end + 1) } : undefined;
}

/** Whether the line runs a proxy that the user set up, or the memory server, which a proxy would rob of its token. */
function runsZonegate(line: string[]): boolean {
  const [program = '', ...args] = line.slice(line.findIndex((word) => !LAUNCHER_WORD.test(word)));
  const isZonegate = program === COMMAND[1] || /^zonegate(?:@.*|\.js)?$/.test(basename(program));
  return (isZonegate || program.endsWith('/zonegate/dist/cli/main.js')) && /^(?:mcp|memory)$/.test(args[0] ?? '');
}

function withConnection(options: string[], connection: string): string[] {
  return options.map((word, index) => (options[index - 1] === '--connection' ? connection : word));
}

/** Puts a server behind the proxy, or tells why it cannot be. */
function wrap({ name, fields }: ServerEntry, connection: string): string | undefined {
  const line = commandLineOf(fields);
  if (!line) return whyNoCommand(fields);
  const earlier = unwrapped(line);
  if (!earlier && runsZonegate(line)) return undefined;
  const [program = ''] = line;
  // Some hosts split such a command into words, and some do not.
  if (/^[^$]*\s/.test(program) && !earlier && !existsSync(program))
    return 'its command has a space, and is no file. Move its arguments to "args"';
  const prefix = PACK_SERVICE.test(name) ? ['--prefix', `${name.toLowerCase()}_`] : [];
  const { options, own } = earlier ?? { options: ['--connection', connection, '--name', name, ...prefix], own: line };
  const server = own.length > 0 ? ['--', ...own] : [];
  setCommandLine(fields, [...COMMAND, 'mcp', ...withConnection(options, connection), ...server]);
  return undefined;
}

function noteOnPrefix({ fields }: ServerEntry): string {
  const options = unwrapped(commandLineOf(fields))?.options ?? [];
  const prefix = options.includes('--prefix') && options[options.indexOf('--prefix') + 1];
  return prefix ? `, and its tools go by ${prefix}NAME in grants and declarations` : '';
}

function whyNoCommand({ command, url, serverUrl, httpUrl }: JsonObject): string {
  if (command !== undefined) return 'its command and arguments are not all strings';
  if (url ?? serverUrl ?? httpUrl)
    return `it is remote, and may need the host's login. See --url in "zonegate mcp --help"`;
  return 'it has no command here, as when an extension or another file starts it';
}

export const mcp: Host = {
  allowsComments: true,
  example: {
    mcpServers: {
      files: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', '/path/to/folder'] },
    },
  },
  configure(settings, connection, except) {
    const servers = serversIn(settings);
    if (servers.length === 0) {
      const places = 'mcpServers, servers, context_servers or mcp';
      throw new ZonegateError('invalid_file', `it names no MCP server under ${places}`);
    }
    return servers.map((server) => {
      if (except.includes(server.name) && !unwrapped(commandLineOf(server.fields)))
        return { ok: true, text: `${server.label} is left unguarded, as you asked` };
      const why = wrap(server, connection);
      if (why === undefined) return { ok: true, text: `${server.label} is guarded${noteOnPrefix(server)}` };
      if (!server.isEnabled)
        return { ok: true, text: `${server.label} is switched off, and would be unguarded: ${why}` };
      return {
        ok: false,
        text: `${server.label} is NOT guarded: ${why}. To accept that, give setup --except ${quoted(server.name)}`,
      };
    });
  },
  undo(settings) {
    for (const { fields } of serversIn(settings)) {
      const own = unwrapped(commandLineOf(fields))?.own;
      if (own?.length) setCommandLine(fields, own);
    }
  },
  guards: (settings) =>
    serversIn(settings).flatMap(({ fields, isEnabled }) => {
      const options = (isEnabled && unwrapped(commandLineOf(fields))?.options) || [];
      return options.includes('--name') ? [`mcp:${options[options.indexOf('--name') + 1]}`] : [];
    }),
  stages: { start: 'Restart the host. If the server belongs to a project, open that.' },
  everyday: [],
  next: 'Grant the tools, as in "zonegate grant --workspace DIR --for 8h" for files. The proxy never sees your words, so tools with no destination need --unattended. Then restart the host.',
};
