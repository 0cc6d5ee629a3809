import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import { type Request, type Response, Router } from 'express';
import type { Logger } from 'pino';
import type { Caller } from '../../schema/token.js';
import { parseOrThrow, ZonegateError } from '../../util/errors.js';
import { parseJsonBody, refuseManyValues } from '../../util/json-body.js';
import { limits } from '../../util/limits.js';
import type { App } from '../app.js';
import { Access, type AccessOptions, bearerOf } from './access.js';
import { readBody } from './body.js';
import { HeldBodies } from './held-bodies.js';
import { problemOf, sendJson, sendProblem } from './problem.js';
import type { Route } from './route.js';
import { routes } from './routes/index.js';

/** The API as a `node:http` listener. It calls Express's router directly: a whole `app` halves the throughput. */
export function createApi(app: App, log: Logger, options: AccessOptions): RequestListener {
  const access = new Access(app.tokens, options);
  const heldBodies = new HeldBodies();

  async function serve(route: Route, request: Request, response: ServerResponse): Promise<void> {
    const caller = route.scopes === 'public' ? undefined : await access.admit(request, route);
    if (request.url.includes('%00')) throw new ZonegateError('invalid_request', 'The URL must not hold NUL');
    const hold = heldBodies.holdFor(caller?.id ?? '');
    try {
      const bytes = route.body && (await readBody(request, route.maxBytes ?? limits.checkBytes, hold));
      await answer(route, request, response, caller, bytes);
    } finally {
      hold.release();
    }
  }

  async function answer(
    route: Route,
    request: Request,
    response: ServerResponse,
    caller?: Caller,
    bytes?: Buffer,
  ): Promise<void> {
    // A body can take long to arrive, and the token may have been revoked meanwhile.
    if (caller && route.body && !route.checksRevocation) await access.identify(request);
    if (caller?.person && !route.signsOut) await app.signIns.confirm(caller, bearerOf(request), route.method !== 'get');
    if (caller && bytes && route.handleLarge && bytes.length > limits.mainThreadChars)
      return sendJson(response, 200, await route.handleLarge({ app, caller }, bytes));
    if (bytes) refuseManyValues(bytes, limits.valuesPerBody);
    const body = route.body && bytes && parseOrThrow(route.body, parseJsonBody(bytes), 'invalid_request');
    const query = route.query && parseOrThrow(route.query, queryOf(request), 'invalid_request');
    const id = String(request.params.id ?? '');
    const result = await route.handle({ app, caller: caller as Caller, body, query, id, request, response });
    if (response.headersSent) return;
    if (route.result) sendJson(response, route.status ?? 200, result);
    else response.writeHead(204).end();
  }

  function fail(error: unknown, request: IncomingMessage, response: ServerResponse): void {
    const problem = problemOf(error);
    // The detail of a bad request can quote its body, so only the code is logged.
    const facts = { method: request.method, route: (request as Request).route?.path, code: problem.code };
    if (problem.status >= 500 && problem.code !== 'busy') log.error({ ...facts, err: error }, 'request failed');
    else log.info(facts, 'request refused');
    if (response.headersSent) response.destroy();
    else sendProblem(response, problem);
  }

  const router = Router();
  for (const route of routes) router[route.method](route.path, (request, response) => serve(route, request, response));
  for (const path of new Set(routes.map((route) => route.path))) router.all(path, refuseMethod(path));

  return (request, response) =>
    router(request as Request, response as Response, (error: unknown) =>
      fail(error ?? new ZonegateError('not_found', 'There is no such endpoint. See /openapi.json'), request, response),
    );
}

function queryOf({ url = '' }: IncomingMessage): object {
  return { ...parseQuery(url.replace(/^[^?]*\??/, '')) };
}

function refuseMethod(path: string): RequestListener {
  const methods = routes.filter((route) => route.path === path).map(({ method }) => method.toUpperCase());
  return (_, response) => {
    response.setHeader('allow', methods);
    throw new ZonegateError('method_not_allowed', `${path} takes ${methods.join(' or ')}`);
  };
}
