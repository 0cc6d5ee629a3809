import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
  SdkHttpError,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { messageOf } from '../../../util/errors.js';
import { Exchanges, ownRequest } from './exchanges.js';

const PING_TIMEOUT = 5000;
const RENEWAL_TIMEOUT = 30_000;
const RENAMED_ID = /^zonegate-session-(\d+):(.*)$/s;

/** Streamable HTTP that starts a new session when the server has ended one. A host on stdio cannot, since it sees none. */
export class RenewingTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onerror?: Transport['onerror'];
  onclose?: Transport['onclose'];

  /** One for each session. Earlier ones stay open, since a response may still be on its way. */
  readonly #transports: Transport[] = [];
  readonly #own = new Exchanges();
  /** The host's requests whose effect lasts for a session. */
  readonly #settings = new Map<string, JSONRPCRequest>();
  #current: Transport;
  #renewal: Promise<void> | undefined;
  #initialize: JSONRPCRequest | undefined;
  #version = '';

  constructor(private readonly create: () => Transport) {
    this.#current = this.#open();
  }

  start(): Promise<void> {
    return this.#current.start();
  }

  setProtocolVersion(version: string): void {
    this.#version = version;
    this.#current.setProtocolVersion?.(version);
  }

  async close(): Promise<void> {
    await Promise.all(this.#transports.map((transport) => transport.close()));
    this.onclose?.();
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!('method' in message)) {
      const [, session = 0, id] = RENAMED_ID.exec(String(message.id)) ?? [];
      return this.#transports[Number(session)]?.send(id === undefined ? message : { ...message, id: JSON.parse(id) });
    }
    await this.#renewal;
    if (!('id' in message)) return this.#current.send(message, options);
    if (message.method === 'tools/call') return this.#sendOnce(message, options);
    await this.#sendRepeatable(message, options);
    this.#remember(message);
  }

  /** Even "no such session" may come after a call has run, as from a gateway. So a ping goes first, and takes that risk. */
  async #sendOnce(call: JSONRPCRequest, options?: TransportSendOptions): Promise<void> {
    const pinged = this.#current;
    if (pinged.sessionId) {
      await pinged
        .send(ownRequest('ping'), { requestSignal: AbortSignal.timeout(PING_TIMEOUT) })
        .catch((error: unknown) => (hasEnded(pinged, error) ? this.#replace(pinged) : undefined));
    }
    const transport = this.#current;
    await transport.send(call, options).catch((error: unknown) => {
      if (!hasEnded(transport, error)) throw error;
      throw new Error('The MCP server ended its session. The call may have run, so it was not sent again');
    });
  }

  async #sendRepeatable(request: JSONRPCRequest, options?: TransportSendOptions): Promise<void> {
    const transport = this.#current;
    try {
      await transport.send(request, options);
    } catch (error) {
      if (!hasEnded(transport, error)) throw error;
      await this.#replace(transport);
      await this.#current.send(request, options);
    }
  }

  #remember(request: JSONRPCRequest): void {
    const { method, params } = request;
    if (method === 'initialize') this.#initialize = request;
    if (method === 'logging/setLevel') this.#settings.set(method, request);
    if (method === 'resources/subscribe') this.#settings.set(`uri ${params?.uri}`, request);
    if (method === 'resources/unsubscribe') this.#settings.delete(`uri ${params?.uri}`);
  }

  /** Requests that find the same session ended share one renewal. */
  async #replace(ended: Transport): Promise<void> {
    if (ended !== this.#current) return;
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    await this.#renewal;
  }

  async #renew(): Promise<void> {
    const transport = this.#open();
    const requestSignal = AbortSignal.timeout(RENEWAL_TIMEOUT);
    const repeat = ({ method, params }: JSONRPCRequest): Promise<JSONRPCResponse> => {
      const request = ownRequest(method, params);
      return this.#own.start(request, () => transport.send(request, { requestSignal }), requestSignal);
    };
    try {
      await transport.start();
      const response = await repeat(this.#initialize as JSONRPCRequest);
      if ('error' in response) throw new Error(response.error.message);
      if (response.result.protocolVersion !== this.#version) throw new Error('it now speaks another revision');
      transport.setProtocolVersion?.(this.#version);
      await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' }, { requestSignal });
      await Promise.all([...this.#settings.values()].map(repeat));
      this.#current = transport;
    } catch (error) {
      await transport.close();
      throw new Error(`The MCP server ended its session, which could not be renewed: ${messageOf(error)}`);
    }
  }

  #open(): Transport {
    const transport = this.create();
    const session = this.#transports.push(transport) - 1;
    transport.onerror = (error) => {
      if (!hasEnded(transport, error)) this.onerror?.(error);
    };
    transport.onmessage = (message) => {
      if ('method' in message) this.onmessage?.(session === 0 ? message : withIdsOf(session, message));
      else if (!this.#own.finish(message)) this.onmessage?.(message);
    };
    return transport;
  }
}

/** The protocol says 404. Servers that follow the SDK's examples say 400, and name the session. */
function hasEnded({ sessionId }: Transport, error: unknown): boolean {
  if (sessionId === undefined || !(error instanceof SdkHttpError)) return false;
  return error.status === 404 || (error.status === 400 && /session/i.test(error.message));
}

/** Each session numbers its requests anew, so the user's answer to an old question could pass for one to a new. */
function withIdsOf(session: number, message: Extract<JSONRPCMessage, { method: string }>): JSONRPCMessage {
  const renamed = (id: unknown): RequestId => `zonegate-session-${session}:${JSON.stringify(id)}`;
  if ('id' in message) return { ...message, id: renamed(message.id) };
  if (message.method !== 'notifications/cancelled') return message;
  return { ...message, params: { ...message.params, requestId: renamed(message.params?.requestId) } };
}
