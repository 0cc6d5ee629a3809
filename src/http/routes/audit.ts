import { z } from 'zod';
import { decisionSchema } from '../../audit/decision.js';
import { explain, explanationSchema } from '../../audit/explain.js';
import { filterSchema, idSchema, pagingFields, recordFilterSchema, valueSchema } from '../../audit/filter.js';
import { recordSchema } from '../../audit/record.js';
import { summarize, summarySchema } from '../../audit/summary.js';
import { trace, traceStepSchema } from '../../audit/trace.js';
import { nameSchema } from '../../name.js';
import { type Route, route, visibleAgent } from '../route.js';
import { approvalRoutes } from './approvals.js';
import { auditStreamRoutes } from './audit-streams.js';
import { consoleRoutes } from './console.js';

const next = z.string().optional().describe('Set if there is another page');

export const auditRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/decisions',
    summary: 'List decisions, newest first',
    scopes: ['host', 'auditor', 'admin'],
    query: filterSchema.extend(pagingFields),
    result: z.object({ decisions: z.array(decisionSchema), next }),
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
  route({
    method: 'get',
    path: '/v1/decisions/:id/explanation',
    summary: "Read a decision with its whole call, its sources' excerpts, and what the user could sign for it",
    scopes: ['host', 'auditor', 'admin'],
    result: explanationSchema,
    handle: async ({ app, caller, id }) =>
      explain(app, await app.auditQueries.decision(id, caller.agent), caller.scope === 'admin'),
  }),
  route({
    method: 'get',
    path: '/v1/audit',
    summary: 'List records of any type, newest first',
    scopes: ['auditor', 'admin'],
    query: recordFilterSchema.extend(pagingFields),
    result: z.object({ records: z.array(recordSchema), next }),
    handle: ({ app, caller, query }) =>
      app.auditQueries.records({ ...query, agent: visibleAgent(caller, query.agent) }, query),
  }),
  route({
    method: 'get',
    path: '/v1/audit/summary',
    summary: 'Count decisions by outcome, reason, tool and hour',
    scopes: ['host', 'auditor', 'admin'],
    query: filterSchema,
    result: summarySchema,
    async handle({ app, caller, query }) {
      const agent = visibleAgent(caller, query.agent);
      await app.auditQueries.index.catchUp(agent);
      return summarize(app.store, { ...query, agent });
    },
  }),
  route({
    method: 'get',
    path: '/v1/audit/trace',
    summary: 'List every sighting, record, recall and decision of a value or a source, oldest first',
    scopes: ['auditor', 'admin'],
    query: z.strictObject({
      subject: valueSchema.describe('A value, or the name or id of a source'),
      agent: nameSchema.optional(),
      after: idSchema.optional().describe('The `next` of the page before'),
      limit: pagingFields.limit,
    }),
    result: z.object({ steps: z.array(traceStepSchema), next }),
    handle: ({ app, caller, query }) => trace(app, { ...query, agent: visibleAgent(caller, query.agent) }),
  }),
  ...auditStreamRoutes,
  ...approvalRoutes,
  ...consoleRoutes,
];
