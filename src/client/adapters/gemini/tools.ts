import { isObject, type JsonObject } from '../../../util/json.js';
import { viewOfResponse } from '../hooks/calls.js';
import { textAt } from '../hooks/host.js';
import { PATH_PARAMS } from './paths.js';

export const SHELL_TOOL = 'run_shell_command';

const OWN_AGENTS = ['generalist', 'codebase_investigator', 'cli_help'];
const HOST_AND_PATH = /^(?:[a-z\d-]+\.)+[a-z]{2,}[/?]/i;
const DOTTED = /[\p{L}\d]\.\p{L}{2}|\d(?:\.\d+){3}/u;
const FRAMED = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s;

/**
 * A call as it is checked. File tools and MCP tools take the form that they have in other hosts, so that one grant or
 * declaration serves all. The rest become `gemini.NAME`, since other agents give their names other meanings.
 */
export function callOf(input: JsonObject, given: JsonObject): { tool: string; args: JsonObject } {
  const name = textAt(input, 'tool_name');
  // This only orders the calls of one turn.
  const { wait_for_previous, ...others } = given;
  const args = typeof wait_for_previous === 'boolean' ? others : given;
  const mcp = input.mcp_context;
  if (isObject(mcp)) return { tool: `mcp__${textAt(mcp, 'server_name')}__${textAt(mcp, 'tool_name')}`, args };
  if (name === SHELL_TOOL) return { tool: name, args };
  if (name === 'web_fetch') return { tool: 'gemini.web_fetch', args: { ...args, urls: urlsIn(args.prompt) } };
  // Any other may be a service on another machine, which no hook sees.
  if (name === 'invoke_agent' && !OWN_AGENTS.includes(String(args.agent_name)))
    return { tool: `gemini.agent.${args.agent_name}`, args };
  const param = PATH_PARAMS.get(name);
  if (param === undefined) return { tool: `gemini.${name}`, args };
  // Gemini CLI ignores a `path`, so it must not stand in for the default.
  const { [param]: path, path: _, ...rest } = args;
  return { tool: name, args: path ? { ...rest, path } : rest };
}

/** `web_fetch` takes its URLs in prose, which another model reads. That one needs no scheme. */
function urlsIn(prompt: unknown): string[] {
  const words = typeof prompt === 'string' ? prompt.split(/\s+/) : [];
  return words.flatMap((word) => (word.includes('://') ? word : HOST_AND_PATH.test(word) ? `https://${word}` : []));
}

/** The model that reads this prose could open a bare host name too, so each dotted word that is no URL is broken up. */
export function withOnlyCheckedUrls(tool: string, args: JsonObject): JsonObject {
  if (tool !== 'gemini.web_fetch' || typeof args.prompt !== 'string') return args;
  const mayBeHost = (word: string): boolean => DOTTED.test(word) && urlsIn(word).length === 0;
  const prompt = args.prompt.replace(/\S+/g, (word) => (mayBeHost(word) ? word.replace(/\.(?=.)/g, '[.]') : word));
  return prompt === args.prompt ? args : { ...args, prompt };
}

/** The text that the model gets, without the frame around it, which would hide a service's JSON. */
export function viewOfToolResponse(response: unknown): unknown {
  if (!isObject(response)) return response;
  const blocks = [response.llmContent].flat().flatMap((part) => {
    const text = isObject(part) ? part.text : part;
    return typeof text === 'string' ? { type: 'text', text: text.replace(FRAMED, '$1') } : [];
  });
  return response.error ? { error: response.error, content: blocks } : viewOfResponse(blocks);
}
