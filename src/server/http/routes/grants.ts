import { z } from 'zod';
import { visibleAgents, visibleTo } from '../../../auth/access.js';
import { packOffers } from '../../../grants/packs.js';
import { revokeGrant } from '../../../grants/revocation.js';
import { grantInfoSchema, packOfferSchema } from '../../../schema/grant.js';
import { nameSchema } from '../../../schema/name.js';
import { type Route, route } from '../route.js';

export const grantRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/grants',
    summary: 'Submit a signed grant or approval',
    scopes: ['host', 'approver', 'admin'],
    body: z.strictObject({
      grant: z.string().describe('The JWT'),
      approval: z.string().optional().describe('The JWT of an approval that stands and falls with the grant'),
    }),
    result: grantInfoSchema.extend({ approval: grantInfoSchema.optional() }),
    status: 201,
    handle: ({ app, caller, body }) =>
      app.grants.submit(body.grant, visibleAgents(caller), { approval: body.approval, caller }),
  }),
  route({
    method: 'get',
    path: '/v1/grants',
    summary: 'List the live grants, or all',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: z.strictObject({ agent: nameSchema.optional(), all: z.stringbool().optional() }),
    result: z.object({ grants: z.array(grantInfoSchema) }),
    handle: async ({ app, caller, query }) => ({
      grants: await app.grants.list(visibleTo(caller, query)),
    }),
  }),
  route({
    method: 'get',
    path: '/v1/packs',
    summary: 'List the packs, each with the terms of the grant that suits it',
    scopes: ['auditor', 'approver', 'admin'],
    result: z.object({ packs: z.array(packOfferSchema) }),
    handle: async ({ app }) => ({ packs: packOffers((await app.policies.refresh()).declarations.packs) }),
  }),
  route({
    method: 'delete',
    path: '/v1/grants/:id',
    summary: 'Revoke a grant for good',
    scopes: ['host', 'approver', 'admin'],
    handle: ({ app, caller, id }) => revokeGrant(app, id, visibleAgents(caller)),
  }),
];
