import { isObject, type JsonObject } from '../../../util/json.js';
import { quoted } from '../../../util/quote.js';
import type { ToolEvent } from './host.js';

type Variant = (params: JsonObject) => string | false;

const CONFIG_FILE = '~/.openclaw/openclaw.json';
const FILE_TOOLS = new Set(['read', 'write', 'edit', 'ls', 'exec']);

const actionIn = ({ action }: JsonObject, harmless: string): boolean =>
  typeof action === 'string' && harmless.split(' ').includes(action);

const BROWSING =
  'doctor status start stop profiles tabs open focus close snapshot screenshot navigate console requests errors text';

/** Uses of a tool that reach further than its everyday ones. Each is checked as `tool:variant`, under its own grant. */
const VARIANTS: Record<string, Variant> = {
  exec: ({ elevated, host, node }) => (host === 'node' || node ? 'node' : Boolean(elevated) && 'elevated'),
  process: (params) => !actionIn(params, 'list poll log kill clear remove') && 'input',
  terminal: (params) => !actionIn(params, 'list read resize close') && 'input',
  browser: (params) => !actionIn(params, BROWSING) && 'act',
  automations: (params) => (typeof params.job === 'string' || hasKey(params, /^(?:script|command|argv)$/)) && 'script',
  message: (params) => !actionIn(params, 'send broadcast reply thread-reply react') && 'manage',
  sessions_spawn: (params) =>
    (Boolean(params.runtime && params.runtime !== 'subagent') ||
      Object.entries(params).some(([key, value]) => value && /^(?:cwd|placement|project|worktree)/.test(key))) &&
    'elsewhere',
};

const RECONFIGURES: Record<string, (params: JsonObject) => boolean> = {
  plugins: (params) => !actionIn(params, 'list inspect search'),
  gateway: (params) => !actionIn(params, 'config.get config.schema.lookup'),
  openclaw: () => true,
};

/** Whether the call could switch this plugin off, or load code beside it. */
export function reconfigures({ toolName, params }: ToolEvent): boolean {
  return Object.hasOwn(RECONFIGURES, toolName) && RECONFIGURES[toolName]?.(params) === true;
}

/** The call as Zonegate must see it. Throws if OpenClaw would rewrite it after the check. */
export function callOf(event: ToolEvent): { tool: string; args: JsonObject } {
  const { toolName: tool, toolKind, params } = event;
  if (toolKind === 'code_mode_exec') return { tool: `${tool}:code`, args: params };
  if (reconfigures(event)) return { tool: `${tool}:change`, args: { ...params, config: CONFIG_FILE } };
  refuseRewritten(event);
  const variant = Object.hasOwn(VARIANTS, tool) && VARIANTS[tool]?.(params);
  return { tool: variant ? `${tool}:${variant}` : tool, args: tool === 'exec' ? withEnvInCommand(params) : params };
}

function refuseRewritten({ toolName, params }: ToolEvent): void {
  const texts = Object.entries(params).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const paths =
    toolName === 'apply_patch'
      ? texts.flatMap(([, patch]) => [...patch.matchAll(/^[ \t]*\*\*\* [\w ]+:(.*)$/gm)].map(([, path = '']) => path))
      : texts.filter(([key]) => FILE_TOOLS.has(toolName) && /path|workdir|command/i.test(key)).map(([, text]) => text);
  if (paths.some((path) => /^\s*@|<\/arg_value>>+\s*$/.test(path))) {
    throw new Error('OpenClaw would drop a leading @ or a trailing </arg_value>. Write it plainly, or as ./@name.');
  }
}

/** Variables can change what a command runs, so the shell's rules for assignments must judge them. */
function withEnvInCommand(params: JsonObject): JsonObject {
  const { env, ...rest } = params;
  if (!isObject(env) || typeof rest.command !== 'string') return params;
  const exports = Object.entries(env).map(([name, value]) => {
    if (!/^[a-z_]\w*$/i.test(name)) throw new Error('A name in env is not that of a variable.');
    return `export ${name}=${quoted(String(value))}\n`;
  });
  return { ...rest, command: exports.join('') + rest.command };
}

function hasKey(value: unknown, pattern: RegExp): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, item]) => (pattern.test(key) && Boolean(item)) || hasKey(item, pattern));
}
