import { Agent, type IncomingMessage, type RequestOptions, request } from 'node:http';

export const DEFAULT_PORT = 7399;

export interface Endpoint {
  /** `http://host:port`, `https://…`, or `unix:/path/to/socket`. */
  url: string;
  token: string;
  /** How long the sidecar may stay silent, in milliseconds. */
  timeout: number;
  headers?: Record<string, string> | undefined;
}

/** The sidecar refused a request, or could not be asked. `code` is the API's, or `unreachable`. */
export class RequestError extends Error {
  override readonly name = 'RequestError';

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

// Idle connections are dropped well before the sidecar would drop them.
const plainAgent = new Agent({ keepAlive: true, timeout: 30_000 });

/** Sends JSON, and gives the JSON of a 2xx answer. Anything else throws `RequestError`. */
export async function requestJson<Result>(
  endpoint: Endpoint,
  method: string,
  path: string,
  body?: unknown,
): Promise<Result> {
  return (await jsonOf(await requestStream(endpoint, method, path, body), endpoint)) as Result;
}

/** The same, for an answer that is read as it comes. */
export async function requestStream(
  endpoint: Endpoint,
  method: string,
  path: string,
  body?: unknown,
): Promise<IncomingMessage> {
  const payload = body === undefined ? undefined : JSON.stringify(body);
  const response = await send(endpoint, method, path, payload).catch((error: Error) => {
    throw unreachable(endpoint, error);
  });
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return response;
  const problem = (await jsonOf(response, endpoint)) as { code?: string; detail?: string } | undefined;
  throw new RequestError(
    problem?.code ?? 'unreachable',
    problem?.detail ?? `${endpoint.url} answered with status ${status}`,
  );
}

async function send(
  { url, token, timeout, headers: more }: Endpoint,
  method: string,
  path: string,
  payload?: string,
): Promise<IncomingMessage> {
  const headers = { ...more, authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const secure = url.startsWith('https:') ? await import('node:https') : undefined;
  const options: RequestOptions = { method, headers, timeout, agent: secure?.globalAgent ?? plainAgent };
  return new Promise((resolve, reject) => {
    const outgoing = url.startsWith('unix:')
      ? request({ ...options, socketPath: url.replace(/^unix:(?:\/\/(?=\/))?/, ''), path }, resolve)
      : (secure?.request ?? request)(url.replace(/\/+$/, '') + path, options, resolve);
    outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer within ${timeout} ms`)));
    outgoing.on('error', reject).end(payload);
  });
}

async function jsonOf(response: IncomingMessage, endpoint: Endpoint): Promise<unknown> {
  try {
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) text += chunk;
    return response.statusCode === 204 ? undefined : JSON.parse(text);
  } catch (error) {
    throw unreachable(endpoint, error as Error);
  }
}

function unreachable({ url }: Endpoint, cause: NodeJS.ErrnoException): RequestError {
  return new RequestError('unreachable', `Zonegate cannot be reached at ${url}: ${cause.message || cause.code}`, {
    cause,
  });
}
