import { z } from 'zod';
import { decisionSchema } from '../../audit/decision.js';
import { decisionFilterSchema } from '../../audit/queries.js';
import { type Route, route, visibleAgent } from '../route.js';

export const auditRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/decisions',
    summary: 'List decisions, newest first',
    scopes: ['host', 'auditor', 'admin'],
    query: decisionFilterSchema,
    result: z.object({ decisions: z.array(decisionSchema), next: z.string().optional() }),
    handle: ({ app, caller, query }) =>
      app.auditQueries.decisions({ ...query, agent: visibleAgent(caller, query.agent) }),
  }),
  route({
    method: 'get',
    path: '/v1/decisions/:id',
    summary: 'Read one decision',
    scopes: ['host', 'auditor', 'admin'],
    result: decisionSchema,
    handle: ({ app, caller, id }) => app.auditQueries.decision(id, caller.agent),
  }),
];
