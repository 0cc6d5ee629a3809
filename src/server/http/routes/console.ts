import { z } from 'zod';
import { createLink, isConsoleHost, redeemLink } from '../../../auth/console-links.js';
import { publicKeySchema } from '../../../schema/signed.js';
import { tokenInfoSchema } from '../../../schema/token.js';
import { ZonegateError } from '../../../util/errors.js';
import { consoleFile } from '../console-files.js';
import { type Exchange, type Route, route } from '../route.js';

/** The request's `Host`, if the console may be served under it and no other site sent the request. */
async function ownHost({ app, request }: Pick<Exchange, 'app' | 'request'>): Promise<string> {
  const { host = '', origin } = request.headers;
  if (!(await isConsoleHost(app, host))) {
    throw new ZonegateError(
      'forbidden',
      'The console is not served under this name. Make a link with: zonegate console --url',
    );
  }
  const isOwn =
    origin === undefined ? request.method !== 'POST' : [`http://${host}`, `https://${host}`].includes(origin);
  if (!isOwn) throw new ZonegateError('forbidden', "The request's Origin is not the console's");
  return host;
}

async function sendFile(exchange: Exchange): Promise<string> {
  await ownHost(exchange);
  const { headers, content } = await consoleFile(exchange.id || 'index.html');
  exchange.response.writeHead(200, headers).end(content);
  return content;
}

export const consoleRoutes: Route[] = [
  route({
    method: 'get',
    path: '/console',
    summary: 'The web console',
    scopes: 'public',
    result: z.string(),
    handle: sendFile,
  }),
  route({
    method: 'get',
    path: '/console/:id',
    summary: "One of the console's files",
    scopes: 'public',
    result: z.string(),
    handle: sendFile,
  }),
  route({
    method: 'post',
    path: '/v1/console/links',
    summary: 'Make a link that opens the console once',
    scopes: ['admin'],
    body: z.strictObject({
      url: z.url({ protocol: /^https?$/ }).describe('The sidecar, as the browser reaches it'),
      readOnly: z.boolean().optional(),
    }),
    result: z.object({ link: z.string() }),
    status: 201,
    handle: async ({ app, body }) => ({ link: await createLink(app, body.url, body.readOnly ? 'auditor' : 'admin') }),
  }),
  route({
    method: 'post',
    path: '/v1/console/sessions',
    summary: "Trade a link's secret for a token that lasts eight hours",
    scopes: 'public',
    body: z.strictObject({ link: z.string() }),
    maxBytes: 1024,
    result: tokenInfoSchema.extend({ token: z.string() }),
    status: 201,
    handle: async (exchange) => redeemLink(exchange.app, exchange.body.link, await ownHost(exchange)),
  }),
  route({
    method: 'get',
    path: '/v1/console/provider',
    summary: 'Tell at which address of the console people sign in, if there is a provider',
    scopes: 'public',
    result: z.object({ url: z.string().optional() }),
    async handle(exchange) {
      await ownHost(exchange);
      return { url: (await exchange.app.providers.current())?.url };
    },
  }),
  route({
    method: 'post',
    path: '/v1/console/sign-ins',
    summary: 'Begin a sign-in at the provider',
    scopes: 'public',
    result: z.object({ url: z.string(), ticket: z.string().describe('For the browser to keep until it is back') }),
    status: 201,
    async handle(exchange) {
      await ownHost(exchange);
      return exchange.app.signIns.begin();
    },
  }),
  route({
    method: 'post',
    path: '/v1/console/sign-ins/finish',
    summary:
      "Trade the provider's answer for a token that lasts up to eight hours, and bind a browser key to the person",
    scopes: 'public',
    body: z.strictObject({
      ticket: z.string(),
      query: z.string().describe('The query string with which the browser came back'),
      keys: z.array(publicKeySchema).min(1).max(2).describe('The key that the browser has, if any, and a new one'),
    }),
    maxBytes: 16_384,
    result: tokenInfoSchema.extend({ token: z.string() }),
    status: 201,
    async handle(exchange) {
      await ownHost(exchange);
      return exchange.app.signIns.finish(exchange.body);
    },
  }),
];
