import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { VERSION } from '../../util/version.js';
import { type Host, listAt, objectAt, words } from './host.js';
import { writeJson } from './settings-file.js';

const ID = 'zonegate';
// The build puts the plugin there as one file. Users' homes name that path, so it must not move.
const PLUGIN = new URL('../../adapters/openclaw/plugin.js', import.meta.url);

const pluginFolder = (connection: string): string => join(dirname(connection), 'openclaw-plugin');

function include(list: unknown[], item: string): void {
  if (!list.includes(item)) list.push(item);
}

export const openClaw: Host = {
  defaultFile: () =>
    process.env.OPENCLAW_CONFIG_PATH ||
    join(process.env.OPENCLAW_STATE_DIR || join(homedir(), '.openclaw'), 'openclaw.json'),
  configure(settings, connection) {
    const plugins = objectAt(settings, 'plugins');
    include(listAt(objectAt(plugins, 'load'), 'paths'), pluginFolder(connection));
    // A list with only this plugin would shut out all others.
    if (Array.isArray(plugins.allow) && plugins.allow.length > 0) include(plugins.allow, ID);
    const entry = objectAt(plugins, `entries.${ID}`);
    entry.enabled = true;
    objectAt(entry, 'hooks').allowConversationAccess = true;
    objectAt(entry, 'config').connection = connection;
    // By default all direct messages share a session, in which a stranger could use what the owner has named.
    objectAt(settings, 'session').dmScope ??= 'per-channel-peer';
    return [];
  },
  install(connection) {
    const folder = pluginFolder(connection);
    writeJson(join(folder, 'package.json'), {
      name: ID,
      version: VERSION,
      type: 'module',
      openclaw: { extensions: ['./index.js'] },
    });
    writeJson(join(folder, 'openclaw.plugin.json'), {
      id: ID,
      name: 'Zonegate',
      activation: { onStartup: true },
      contracts: { agentToolResultMiddleware: ['openclaw'] },
      configSchema: { type: 'object', additionalProperties: false, properties: { connection: { type: 'string' } } },
    });
    writeFileSync(join(folder, 'index.js'), `export { default } from ${JSON.stringify(PLUGIN.href)};\n`);
  },
  disables(settings) {
    const plugins = objectAt(settings, 'plugins');
    if (plugins.enabled === false) return 'it sets plugins.enabled to false';
    return Array.isArray(plugins.deny) && plugins.deny.includes(ID) ? `plugins.deny lists ${ID}` : undefined;
  },
  guards: () => ['openclaw'],
  stages: {
    start: 'Restart OpenClaw. If a plugin fails to load, OpenClaw runs unguarded: see "openclaw plugins doctor".',
    prompt: 'Send the agent a message. Without hooks.allowConversationAccess, the plugin sees none.',
    call: 'Have the agent use any tool.',
  },
  everyday: [
    {
      tools: words(`
        tool_search tool_describe memory_search memory_get web_search web_fetch message process automations intent
        agents_list agents_wait subagents sessions_spawn sessions_yield sessions_list sessions_history
        sessions_search session_status conversations_list ask_user progress_card get_goal create_goal update_goal`),
      allow: [{ kind: 'url', match: '*', params: ['url'], from: ['search_result'] }],
    },
  ],
  next: 'Run "zonegate grant --workspace ~/.openclaw/workspace --for 30d". Then restart OpenClaw.',
};
