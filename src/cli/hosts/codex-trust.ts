import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { codexHooks } from '../../client/adapters/codex/events.js';
import { codexHome, readConfig, tableAt } from '../../client/adapters/codex/project-config.js';
import { isObject, type JsonObject, parsedOrSame } from '../../util/json.js';
import { SECOND } from '../../util/time.js';
import { VERSION } from '../../util/version.js';
import { hookCommand } from './hook-settings.js';
import { NOT_FOUND } from './launcher.js';

interface ListedHook {
  key: string;
  currentHash: string;
  command?: string;
  enabled: boolean;
  trustStatus: string;
}

type Failure = 'not installed' | 'no answer';

const REQUEST_ID = 2;
const HOOK_COUNT = Object.keys(codexHooks.handlers).length;
const UNTRUSTED = 'Codex skips the hooks until you trust and enable them. Start it, and enter /hooks.';

export const configFile = (): string => join(codexHome(), 'config.toml');

/** Why Codex would not run the hooks in this folder. It skips them without a word, so only it can tell. */
export async function whyCodexSkipsHooks(connection: string): Promise<string | undefined> {
  const ours = await listOurs(connection);
  // An editor may have a `codex` of its own.
  if (ours === 'not installed') return savedTrust().length < HOOK_COUNT ? UNTRUSTED : undefined;
  if (ours === 'no answer')
    return '"codex app-server" did not list its hooks. Update Codex, and see that it starts here.';
  if (ours.length < HOOK_COUNT)
    return `Codex does not load the hooks in ${process.cwd()}. Look for "hooks = false" in .codex/config.toml, here and in your home.`;
  return ours.every((hook) => hook.enabled && isTrusted(hook)) ? undefined : UNTRUSTED;
}

/** Saves what `/hooks` would, for Zonegate's hooks alone. `whyCodexSkipsHooks` tells if that failed. */
export async function trustHooks(connection: string): Promise<void> {
  const untrusted = (await oursEverywhere(connection)).filter((hook) => !isTrusted(hook));
  await edit(untrusted.map((hook) => [`${stateOf(hook)}.trusted_hash`, hook.currentHash]));
}

export async function forgetHooks(connection: string): Promise<void> {
  const ours = await oursEverywhere(connection);
  if (ours.length === 0) return;
  const hooks = tableAt(readConfig(configFile()), 'hooks');
  const isLast = Object.keys(tableAt(hooks, 'state')).every((key) => ours.some((hook) => hook.key === key));
  const emptied = Object.keys(hooks).length > 1 ? 'hooks.state' : 'hooks';
  if (hooks.state) await edit((isLast ? [emptied] : ours.map(stateOf)).map((keyPath) => [keyPath, null]));
}

const isTrusted = ({ trustStatus }: ListedHook): boolean => ['trusted', 'managed'].includes(trustStatus);
const stateOf = ({ key }: ListedHook): string => `hooks.state.${JSON.stringify(key)}`;

function savedTrust(): string[] {
  const state = tableAt(tableAt(readConfig(configFile()), 'hooks'), 'state');
  return Object.keys(state).filter((key) => key.includes('hooks.json:') && tableAt(state, key).trusted_hash);
}

async function edit(values: [string, unknown][]): Promise<void> {
  const edits = values.map(([keyPath, value]) => ({ keyPath, value, mergeStrategy: 'replace' }));
  if (edits.length > 0) await ask('config/batchWrite', { edits });
}

/** The root is no project, so none can add a hook that passes for Zonegate's. */
async function oursEverywhere(connection: string): Promise<ListedHook[]> {
  const ours = await listOurs(connection, '/', ['--enable', 'hooks']);
  return Array.isArray(ours) ? ours : [];
}

async function listOurs(
  connection: string,
  folder = process.cwd(),
  flags: string[] = [],
): Promise<ListedHook[] | Failure> {
  const result = await ask('hooks/list', { cwds: [folder] }, flags);
  if (typeof result === 'string') return result;
  const [entry] = Array.isArray(result.data) ? result.data : [];
  if (!Array.isArray(entry?.hooks)) return 'no answer';
  return entry.hooks.filter(({ command }: ListedHook) => command === hookCommand(codexHooks, connection));
}

async function ask(method: string, params: JsonObject, flags: string[] = []): Promise<JsonObject | Failure> {
  // With plugins on, it would fetch their catalogue.
  const codex = spawn('codex', ['app-server', '--disable', 'plugins', ...flags], {
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(20 * SECOND),
  });
  codex.on('error', () => {});
  if (codex.pid === undefined) return 'not installed';
  const closed = new Promise<number | null>((resolve) => codex.on('close', resolve));
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'zonegate', version: VERSION } } },
    { id: REQUEST_ID, method, params },
  ];
  codex.stdin.on('error', () => {}).write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  try {
    for await (const line of createInterface(codex.stdout)) {
      const reply = parsedOrSame(line);
      if (isObject(reply) && reply.id === REQUEST_ID) return isObject(reply.result) ? reply.result : 'no answer';
    }
  } finally {
    codex.stdin.end();
  }
  return (await closed) === NOT_FOUND ? 'not installed' : 'no answer';
}
