import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { codexHooks } from '../../client/adapters/codex/events.js';
import { isObject, parsedOrSame } from '../../util/json.js';
import { SECOND } from '../../util/time.js';
import { VERSION } from '../../util/version.js';
import { hookCommand } from './hook-settings.js';

interface ListedHook {
  command?: string;
  enabled: boolean;
  trustStatus: string;
}

const LIST_ID = 2;

/** Why Codex would not run the hooks in this folder. It skips them without a word, so only it can tell. */
export async function whyCodexSkipsHooks(connection: string, folder: string): Promise<string | undefined> {
  const listed = await listHooks(folder);
  if (listed === 'not installed') return undefined;
  if (listed === 'no answer')
    return '"codex app-server" did not list its hooks. Update Codex, and see that it starts here.';
  const ours = listed.filter(({ command }) => command?.startsWith(hookCommand(codexHooks, connection)));
  if (ours.length < Object.keys(codexHooks.handlers).length)
    return `Codex does not load the hooks in ${folder}. Look for "hooks = false" in .codex/config.toml, here and in your home.`;
  if (ours.every(({ enabled, trustStatus }) => enabled && ['trusted', 'managed'].includes(trustStatus)))
    return undefined;
  return 'Codex skips the hooks until you trust and enable them. Start it, and enter /hooks.';
}

/** `codex` need not be on the PATH: an editor may have its own. */
async function listHooks(folder: string): Promise<ListedHook[] | 'not installed' | 'no answer'> {
  // With plugins on, it would fetch their catalogue.
  const codex = spawn('codex', ['app-server', '--disable', 'plugins'], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(20 * SECOND),
  });
  codex.on('error', () => {});
  if (codex.pid === undefined) return 'not installed';
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'zonegate', version: VERSION } } },
    { id: LIST_ID, method: 'hooks/list', params: { cwds: [folder] } },
  ];
  codex.stdin.on('error', () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  try {
    for await (const line of createInterface(codex.stdout)) {
      const reply = parsedOrSame(line);
      if (!isObject(reply) || reply.id !== LIST_ID) continue;
      const [entry] = isObject(reply.result) && Array.isArray(reply.result.data) ? reply.result.data : [];
      if (Array.isArray(entry?.hooks)) return entry.hooks;
      break;
    }
    return 'no answer';
  } finally {
    codex.stdin.end();
  }
}
