import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import type { Caller, Scope } from '../../schema/token.js';
import type { App } from '../app.js';

export interface Exchange<Body = unknown, Query = unknown> {
  app: App;
  caller: Caller;
  body: Body;
  query: Query;
  /** The `:id` of the path, or empty. */
  id: string;
  request: IncomingMessage;
  /** For a handler that streams its own answer. */
  response: ServerResponse;
}

/** One endpoint. The router and the OpenAPI document are both made from these. */
export interface Route<Body = unknown, Query = unknown, Result = unknown> {
  method: 'get' | 'post' | 'delete';
  path: string;
  summary: string;
  /** Who may call it. With `public`, there is no token and no `caller`. */
  scopes: Scope[] | 'public';
  /** The handler itself makes sure that the token is not revoked. */
  checksRevocation?: true;
  /** A person may call it while their provider is down. */
  signsOut?: true;
  body?: z.ZodType<Body>;
  maxBytes?: number;
  query?: z.ZodType<Query>;
  /** Without one, the status is 204. */
  result?: z.ZodType<Result>;
  status?: number;
  handle(exchange: Exchange<Body, Query>): Promise<NoInfer<Result>>;
  /** Takes a large body unparsed, in place of `handle`. */
  handleLarge?(exchange: Pick<Exchange, 'app' | 'caller'>, body: Buffer): Promise<NoInfer<Result>>;
}

export function route<Body, Query, Result = void>(definition: Route<Body, Query, Result>): Route {
  return definition as Route;
}
