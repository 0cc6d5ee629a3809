import { z } from 'zod';
import { actingAgent } from '../../../auth/access.js';
import { keysShownTo } from '../../../auth/key-limits.js';
import { nameSchema } from '../../../schema/name.js';
import { providerInfoSchema } from '../../../schema/provider.js';
import { keyInfoSchema, publicKeySchema } from '../../../schema/signed.js';
import { tokenInfoSchema, tokenRequestSchema } from '../../../schema/token.js';
import { ZonegateError } from '../../../util/errors.js';
import { revokeKey } from '../../key-revocation.js';
import { type Route, route } from '../route.js';

export const accessRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/tokens',
    summary: 'Create a token. A host may create only role tokens for its own agent',
    scopes: ['host', 'admin'],
    body: tokenRequestSchema,
    result: tokenInfoSchema.extend({ token: z.string().describe('Shown this once') }),
    status: 201,
    async handle({ app, caller, body }) {
      const { session, role, subject } = body;
      if (!session) {
        if (caller.scope === 'admin') return app.tokens.create(body, caller.id);
        throw new ZonegateError('forbidden', 'A host may create only role tokens');
      }
      const agent = actingAgent(caller, body.agent);
      await app.openings.open(agent, { session, role, subject });
      return app.tokens.create({ ...body, agent }, caller.id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/tokens',
    summary: 'List tokens, without their secrets',
    scopes: ['admin'],
    result: z.object({ tokens: z.array(tokenInfoSchema) }),
    handle: async ({ app }) => ({ tokens: await app.tokens.list() }),
  }),
  route({
    method: 'post',
    path: '/v1/tokens/:id/keep',
    summary: 'Take over a token from 0.1.0, so that it no longer ends with those that could have made it',
    scopes: ['admin'],
    handle: ({ app, caller, id }) => app.tokens.keep(id, caller.id),
  }),
  route({
    method: 'delete',
    path: '/v1/tokens/:id',
    summary: 'Revoke a token, and those that it made. Only an admin may revoke another than its own',
    signsOut: true,
    scopes: ['approver', 'admin'],
    handle({ app, caller, id }) {
      if (caller.scope === 'admin' || id === caller.id) return app.tokens.revoke(id);
      throw new ZonegateError('forbidden', 'Only an admin may revoke another token');
    },
  }),
  route({
    method: 'get',
    path: '/v1/keys',
    summary: "List the users' public keys, and the audience that they sign for",
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: z.object({ audience: z.string(), keys: z.array(keyInfoSchema) }),
    handle: async ({ app, caller }) => ({
      audience: app.verifier.audience,
      keys: keysShownTo(caller, await app.keyring.list()),
    }),
  }),
  route({
    method: 'post',
    path: '/v1/keys',
    summary: "Enroll a public key. Each but the first needs the endorsement of an owner's",
    scopes: ['admin'],
    body: z.strictObject({ key: publicKeySchema, name: nameSchema, endorsement: z.string().optional() }),
    result: z.object({ id: z.string() }),
    status: 201,
    handle: async ({ app, body }) => ({ id: await app.keyring.enroll(body.key, body.name, body.endorsement) }),
  }),
  route({
    method: 'delete',
    path: '/v1/keys/:id',
    summary: 'Revoke a key, the keys that it enrolled, and the grants and records that they signed',
    scopes: ['admin'],
    query: z.strictObject({
      keepSigned: z.stringbool().optional().describe('Leave in force what it has signed and enrolled so far'),
      keep: z.string().optional().describe('A key that it enrolled and that stays, such as its successor'),
    }),
    handle: async ({ app, id, query }) => void (await revokeKey(app, id, query)),
  }),
  route({
    method: 'post',
    path: '/v1/provider',
    summary: "Name the OpenID Connect provider, on an owner's signature. Everyone is signed out",
    scopes: ['admin'],
    body: z.strictObject({ provider: z.string().describe('The JWT') }),
    result: providerInfoSchema,
    status: 201,
    handle: ({ app, body }) => app.providers.set(body.provider),
  }),
  route({
    method: 'get',
    path: '/v1/provider',
    summary: 'Tell where people sign in, and which agents are theirs',
    scopes: ['admin'],
    result: z.object({ provider: providerInfoSchema.optional() }),
    handle: async ({ app }) => ({ provider: await app.providers.current() }),
  }),
  route({
    method: 'delete',
    path: '/v1/provider',
    summary: 'Remove the provider. Everyone is signed out',
    scopes: ['admin'],
    handle: ({ app }) => app.providers.remove(),
  }),
];
