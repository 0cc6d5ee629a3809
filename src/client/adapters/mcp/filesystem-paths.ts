import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { JSONRPCRequest, JSONRPCResponse } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../../../util/json.js';

// @modelcontextprotocol/server-filesystem reads a relative path from the folders that it serves, and the host's roots
// replace those at any moment. No cwd stays true of it. So its paths are made absolute, and then checked and sent as such.

export const FILESYSTEM_SERVER = 'secure-filesystem-server';

const PATH_PARAMS = ['path', 'paths', 'source', 'destination'];
// The server refuses these, and so does the check while they stay relative.
const WINDOWS_PATH = /^[a-z]:(?:[\\/]|$)/i;

type AskServer = (method: string, params: JsonObject) => Promise<JSONRPCResponse>;

/** The call with each path as the server would resolve it now. `fallback` serves if it does not tell its folders. */
export async function withAbsolutePaths(
  call: JSONRPCRequest,
  askServer: AskServer,
  fallback: string | null | undefined,
): Promise<JSONRPCRequest> {
  const args = call.params?.arguments;
  if (!isObject(args)) return call;
  const params = PATH_PARAMS.filter((param) => [args[param]].flat().some(isRelative));
  if (params.length === 0) return call;

  const folders = (await servedFolders(askServer)) ?? (fallback ? [fallback] : []);
  const absolute = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(absolute);
    return isRelative(value) ? resolveAmong(folders, value) : value;
  };
  const resolved = Object.fromEntries(params.map((param) => [param, absolute(args[param])]));
  return { ...call, params: { ...call.params, arguments: { ...args, ...resolved } } };
}

function isRelative(value: unknown): value is string {
  return typeof value === 'string' && !value.startsWith('/') && !WINDOWS_PATH.test(value);
}

async function servedFolders(askServer: AskServer): Promise<string[] | undefined> {
  const response = await askServer('tools/call', { name: 'list_allowed_directories', arguments: {} });
  const [block] = 'result' in response && Array.isArray(response.result.content) ? response.result.content : [];
  const [heading, ...folders] = String(block?.text).split('\n');
  const isUnderstood = heading === 'Allowed directories:' && folders.every((folder) => folder.startsWith('/'));
  return isUnderstood ? folders : undefined;
}

/** As the server does it: from the first folder from which the path stays inside any, or else from the first. */
function resolveAmong(folders: string[], path: string): string {
  if (/^~(?:\/|$)/.test(path)) return join(homedir(), path.slice(1));
  const candidates = folders.map((folder) => resolve(folder, path));
  const isServed = (candidate: string): boolean =>
    folders.some((folder) => `${candidate}/`.startsWith(join(folder, '/')));
  return candidates.find(isServed) ?? candidates[0] ?? path;
}
