import { isObject, type JsonObject } from '../../util/json.js';
import { COMMAND, type Host, objectAt } from './host.js';

const EXAMPLE = {
  files: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', '/path/to/folder'] },
};

/** VS Code says `servers`, and most other hosts `mcpServers`. */
function serversIn(settings: JsonObject): [string, JsonObject][] {
  const servers = objectAt(settings, settings.servers ? 'servers' : 'mcpServers');
  return Object.entries(servers).filter((entry): entry is [string, JsonObject] => isObject(entry[1]));
}

/** The words from `mcp` on, if the server runs behind the proxy already. */
function proxyWords({ command, args }: JsonObject): string[] | undefined {
  const line = [command, args].flat().map(String);
  const start = line.findIndex(
    (word, index) => word === 'mcp' && /zonegate$|cli\/main\.js$/.test(line[index - 1] ?? ''),
  );
  return start < 0 ? undefined : line.slice(start);
}

export const mcp: Host = {
  configure(settings, connection, warn) {
    if (Object.keys(settings).length === 0) settings.mcpServers = structuredClone(EXAMPLE);
    for (const [name, server] of serversIn(settings)) {
      if (typeof server.command !== 'string') {
        warn(`"${name}" is remote and stays unguarded, since it may need the host's login. See: zonegate mcp --help`);
        continue;
      }
      const own = [server.command, server.args ?? []].flat();
      const rest = proxyWords(server) ?? ['mcp', '--connection', connection, '--name', name, '--', ...own];
      Object.assign(server, { command: COMMAND[0], args: [COMMAND[1], ...rest] });
    }
  },
  guards: (settings) =>
    serversIn(settings).flatMap(([, server]) => {
      const line = proxyWords(server) ?? [];
      return line.includes('--name') ? [`mcp:${line[line.indexOf('--name') + 1]}`] : [];
    }),
  stages: { start: 'Restart the host.' },
  everyday: [],
  next: 'Grant the tools, as in "zonegate grant --workspace DIR --for 8h" for files. The proxy never sees your words, so tools with no destination need --unattended. Then restart the host.',
};
