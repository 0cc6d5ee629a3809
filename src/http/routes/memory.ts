import { z } from 'zod';
import { recordInfoSchema } from '../../memory/claims.js';
import { nameSchema } from '../../name.js';
import { type Route, route, visibleAgent } from '../route.js';

export const memoryRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/memory/signed',
    summary: 'Submit a D1 record that the user signed',
    scopes: ['host', 'admin'],
    body: z.strictObject({ record: z.string().describe('The JWT') }),
    result: recordInfoSchema,
    status: 201,
    handle: ({ app, caller, body }) => app.memory.submitSigned(body.record, caller.agent),
  }),
  route({
    method: 'get',
    path: '/v1/memory',
    summary: 'List records',
    scopes: ['host', 'auditor', 'admin'],
    query: z.strictObject({ agent: nameSchema.optional() }),
    result: z.object({ records: z.array(recordInfoSchema) }),
    handle: async ({ app, caller, query }) => ({ records: await app.memory.list(visibleAgent(caller, query.agent)) }),
  }),
  route({
    method: 'delete',
    path: '/v1/memory/:id',
    summary: 'Revoke a record',
    scopes: ['host', 'admin'],
    handle: ({ app, caller, id }) => app.memory.revoke(id, caller.agent),
  }),
];
