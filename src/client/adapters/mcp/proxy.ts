import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type Transport,
} from '@modelcontextprotocol/client';
import { isObject, type JsonObject, stringsIn } from '../../../util/json.js';
import type { Session, SessionOptions, Zonegate } from '../../index.js';
import { viewOfResult, withoutMedia } from '../results.js';
import { Exchanges, ownRequest } from './exchanges.js';
import { FILESYSTEM_SERVER, withAbsolutePaths } from './filesystem-paths.js';
import { errorResponse, serveLines, writeLine } from './lines.js';
import { ParamHeaders } from './param-headers.js';
import { Resources } from './resources.js';
import { Tasks, toolResultIn } from './tasks.js';
import { ToolCalls } from './tool-calls.js';

export interface ProxyOptions extends SessionOptions {
  zonegate: Zonegate;
  server: Transport;
  input: Readable;
  output: Writable;
  /** Names the server in sources and check-ins. */
  name: string;
  /** Goes before each tool's name in checks. */
  prefix: string;
  session: string;
  warn(message: string): void;
}

/** A host that reports the user's words itself names their session here. The model cannot write `_meta`. */
const SESSION_META_KEY = 'zonegate/session';
const GRACE = 5000;

/** Stands between a host and an MCP server: checks tool calls, reports what the server says, and relays the rest. */
export class McpProxy {
  readonly #toServer = new Exchanges();
  readonly #toHost = new Exchanges();
  readonly #underWay = new Map<unknown, AbortController>();
  readonly #headers = new ParamHeaders();
  readonly #resources = new Resources();
  readonly #tasks = new Tasks();
  readonly #toolCalls: ToolCalls;
  readonly #guard: string;
  #capabilities: unknown;
  /** The server's own name, once it has answered `initialize`. */
  #serverName: Promise<unknown> | undefined;

  constructor(private readonly options: ProxyOptions) {
    this.#toolCalls = new ToolCalls(options.prefix, this.#tasks);
    this.#guard = `mcp:${options.name}`;
  }

  /** Serves until the host hangs up. It rejects if the server does so first. */
  async run(): Promise<void> {
    const { server, input, output, zonegate, warn } = this.options;
    let ended: Error | undefined;
    server.onmessage = (message) => this.#fromServer(message);
    const closed = new Promise<never[]>((resolve) => {
      server.onclose = () => {
        ended = new Error('The MCP server has stopped');
        this.#toServer.failAll(ended);
        resolve([]);
      };
    });
    await server.start();
    server.onerror = ({ message }) => warn(message);
    void zonegate.connection.checkIn(this.#guard, 'start');

    const unfinished = await Promise.race([serveLines(input, output, (message) => this.#fromHost(message)), closed]);
    const failure = ended;
    this.#toHost.failAll(new Error('The host has hung up'));
    await Promise.race([Promise.all(unfinished), sleep(GRACE, undefined, { ref: false })]);
    for (const request of this.#underWay.values()) if (!failure) request.abort();
    server.onerror = undefined;
    await server.close();
    input.destroy();
    if (failure) throw failure;
  }

  async #fromHost(message: JSONRPCMessage): Promise<JSONRPCResponse | undefined> {
    const { server, warn } = this.options;
    if ('method' in message && 'id' in message) return this.#answer(message);
    if (!('method' in message)) {
      if (this.#toHost.finish(message)) return undefined;
    } else if (message.method === 'notifications/cancelled') {
      this.#underWay.get(message.params?.requestId)?.abort();
    } else if (message.method === 'tools/call') {
      return void warn('A tools/call without an id was dropped');
    }
    return void (await server.send(message).catch(() => {}));
  }

  async #answer(request: JSONRPCRequest): Promise<JSONRPCResponse | undefined> {
    const { id } = request;
    if (this.#underWay.has(id)) return errorResponse(id, INVALID_REQUEST, 'Another request under way has this id');
    const controller = new AbortController();
    const { signal } = controller;
    this.#underWay.set(id, controller);
    try {
      const response = await (request.method === 'tools/call'
        ? this.#call(request, signal)
        : (this.#tasks.answer(request) ?? this.#relay(request, signal)));
      return signal.aborted ? undefined : response;
    } catch (error) {
      return signal.aborted ? undefined : errorResponse(id, INTERNAL_ERROR, (error as Error).message);
    } finally {
      this.#underWay.delete(id);
    }
  }

  async #call(given: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    const { zonegate, cwd } = this.options;
    void zonegate.connection.checkIn(this.#guard, 'call');
    const isFilesystem = (await this.#serverName) === FILESYSTEM_SERVER;
    const askServer = (method: string, params: JsonObject): Promise<JSONRPCResponse> =>
      this.#forward(ownRequest(method, params), signal);
    const request = isFilesystem ? await withAbsolutePaths(given, askServer, cwd) : given;
    const session = this.#sessionOf(request, isFilesystem ? null : cwd);
    return this.#toolCalls.handle(request, {
      session,
      signal,
      capabilities: this.#capabilities,
      forward: (allowed) => this.#forward(allowed, signal),
      askHost: (method, params) => this.#askHost(method, params, signal),
      report: (value) => this.#report(session, `tools/call ${request.params?.name}`, value),
    });
  }

  /** Resources, prompts, a task's status and even the tools' descriptions all reach the model. */
  async #relay(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    const { method, params } = request;
    if (method.startsWith('resources/')) await this.#resources.authorize(request, this.#sessionOf(request), signal);
    const responding = this.#forward(request, signal);
    if (method === 'initialize') {
      this.#capabilities = params?.capabilities;
      this.#serverName = responding.then(serverNameIn, () => undefined);
    }
    const response = await responding;
    if (await this.#reportTaskEnd(request, response)) return response;
    if ('error' in response) return response;
    const { result } = response;
    if (method === 'initialize') this.options.server.setProtocolVersion?.(String(result.protocolVersion));
    if (method === 'tools/list') this.#headers.learn(result.tools);
    if (method === 'resources/list') this.#resources.learn(result.resources);
    if (method === 'resources/templates/list') this.#resources.learnTemplates(result.resourceTemplates);
    const what = [method, params?.uri ?? params?.name].filter(Boolean).join(' ');
    const isHandshake = method === 'initialize' || method === 'server/discover';
    const describesServer = isHandshake || method === 'tools/list' || method === 'prompts/list';
    const session = this.#tasks.find(params)?.session ?? this.#sessionOf(request);
    await this.#report(session, what, isHandshake ? result.instructions : result, describesServer);
    return method === 'tasks/list' ? { ...response, result: this.#tasks.withRefused(result) } : response;
  }

  /** A task's result is that of its call, so the tool's declaration applies to it. Gives false for any other response. */
  async #reportTaskEnd({ method, params }: JSONRPCRequest, response: JSONRPCResponse): Promise<boolean> {
    const task = this.#tasks.find(params);
    if (task?.call === undefined) return false;
    const { session, call } = task;
    const result = 'result' in response ? toolResultIn(method, response.result) : undefined;
    const failure = method === 'tasks/result' && 'error' in response ? { error: response.error } : undefined;
    if (!result && !failure) return false;
    task.call = undefined;
    await session.result(call, result ? viewOfResult(result) : failure);
    return true;
  }

  #forward(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    const options = {
      headers: this.#headers.of(request),
      requestSignal: signal,
      onRequestStreamEnd: () => this.#toServer.fail(request.id, new Error('The MCP server gave no response')),
    };
    return this.#toServer.start(request, () => this.options.server.send(request, options), signal);
  }

  #askHost(method: string, params: JsonObject, signal: AbortSignal): Promise<JSONRPCResponse> {
    const { output } = this.options;
    const request = ownRequest(method, params);
    return this.#toHost
      .start(request, () => writeLine(output, request), signal)
      .catch((error: unknown) => {
        writeLine(output, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: request.id } });
        throw error;
      });
  }

  #fromServer(message: JSONRPCMessage): void {
    // A response that nothing awaits could pass for the result of a call that is still being checked.
    if (!('method' in message)) return void this.#toServer.finish(message);
    if (message.method === 'sampling/createMessage' || message.method.startsWith('notifications/tasks'))
      void this.#report(this.#tasks.find(message.params)?.session ?? this.#sessionOf(), message.method, message.params);
    writeLine(this.options.output, message);
  }

  async #report(session: Session, what: string, value: unknown, isPublic = false): Promise<void> {
    const text = [...new Set(stringsIn(withoutMedia(value)))].join('\n');
    if (text === '') return;
    await session
      .content(`${this.#guard} ${what}`.slice(0, 256), text, { public: isPublic })
      .catch(({ message }) => this.options.warn(message));
  }

  #sessionOf(request?: JSONRPCRequest, cwd = this.options.cwd): Session {
    const { zonegate, session, role, parent, wait, onWait } = this.options;
    const named = request?.params?._meta?.[SESSION_META_KEY];
    return zonegate.session(typeof named === 'string' ? named : session, { cwd, role, parent, wait, onWait });
  }
}

function serverNameIn(response: JSONRPCResponse): unknown {
  return 'result' in response && isObject(response.result.serverInfo) ? response.result.serverInfo.name : undefined;
}
