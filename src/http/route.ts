import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import type { App } from '../app.js';
import { ZonegateError } from '../errors.js';
import { DEFAULT_AGENT } from '../name.js';
import type { Caller, Scope } from '../tokens/tokens.js';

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
  body?: z.ZodType<Body>;
  maxBytes?: number;
  query?: z.ZodType<Query>;
  /** Without one, the status is 204. */
  result?: z.ZodType<Result>;
  status?: number;
  handle(exchange: Exchange<Body, Query>): Promise<NoInfer<Result>>;
}

export function route<Body, Query, Result = void>(definition: Route<Body, Query, Result>): Route {
  return definition as Route;
}

/** The agent whose data a request may see, or nothing for all of them. */
export function visibleAgent({ agent: own }: Caller, named?: string): string | undefined {
  if (own !== undefined && named !== undefined && named !== own) {
    throw new ZonegateError('forbidden', `This token is for the agent "${own}"`);
  }
  return own ?? named;
}

/** The one agent that a request acts on. */
export function actingAgent(caller: Caller, named?: string): string {
  return visibleAgent(caller, named) ?? DEFAULT_AGENT;
}
