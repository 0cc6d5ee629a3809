import { z } from 'zod';
import { decisionSchema } from '../../audit/decision.js';
import { filterSchema, pagingFields } from '../../audit/filter.js';
import { type Route, route, visibleAgent } from '../route.js';
import { approvalRoutes } from './approvals.js';

export const auditRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/decisions',
    summary: 'List decisions, newest first',
    scopes: ['host', 'auditor', 'admin'],
    query: filterSchema.extend(pagingFields),
    result: z.object({ decisions: z.array(decisionSchema), next: z.string().optional() }),
    handle: ({ app, caller, query }) =>
      app.auditQueries.decisions({ ...query, agent: visibleAgent(caller, query.agent) }, query),
  }),
  route({
    method: 'get',
    path: '/v1/decisions/:id',
    summary: 'Read one decision',
    scopes: ['host', 'auditor', 'admin'],
    result: decisionSchema,
    handle: ({ app, caller, id }) => app.auditQueries.decision(id, caller.agent),
  }),
  ...approvalRoutes,
];
