import { z } from 'zod';
import { visibleAgents, visibleTo } from '../../../auth/access.js';
import { hasRun, standingOf } from '../../../review/approval-status.js';
import { explain } from '../../../review/explain.js';
import {
  auditFilterSchema,
  decisionFilterSchema,
  idSchema,
  pagingFields,
  ranSchema,
  valueSchema,
} from '../../../review/filter.js';
import { listAuditRecords } from '../../../review/search.js';
import { summarize } from '../../../review/summary.js';
import { trace } from '../../../review/trace.js';
import { auditRecordSchema, isDecision, summarySchema } from '../../../schema/audit.js';
import { decisionSchema } from '../../../schema/decision.js';
import { explanationSchema } from '../../../schema/explanation.js';
import { nameSchema } from '../../../schema/name.js';
import { traceSchema } from '../../../schema/trace.js';
import { type Route, route } from '../route.js';
import { approvalRoutes } from './approvals.js';
import { auditStreamRoutes } from './audit-streams.js';
import { consoleRoutes } from './console.js';

const next = z.string().optional().describe('Set if there is another page');

export const auditRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/decisions',
    summary: 'List decisions, newest first',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: decisionFilterSchema.extend(pagingFields),
    result: z.object({ decisions: z.array(decisionSchema), next }),
    async handle({ app, caller, query }) {
      const filter = { ...visibleTo(caller, query), type: ['decision'] };
      const { items, next } = await listAuditRecords(app, filter, query);
      return { decisions: items.filter(isDecision), next };
    },
  }),
  route({
    method: 'get',
    path: '/v1/decisions/:id',
    summary: 'Read one decision',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: decisionSchema,
    async handle({ app, caller, id }) {
      const decision = await app.audit.decision(id, visibleAgents(caller));
      return { ...decision, ran: await hasRun(app, decision, await standingOf(app, decision)) };
    },
  }),
  route({
    method: 'get',
    path: '/v1/decisions/:id/explanation',
    summary: "Read a decision with its whole call, its sources' excerpts, and what the user could sign for it",
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: explanationSchema,
    handle: async ({ app, caller, id }) =>
      explain(
        app,
        await app.audit.decision(id, visibleAgents(caller)),
        caller.scope === 'admin' || caller.scope === 'approver',
      ),
  }),
  route({
    method: 'get',
    path: '/v1/audit',
    summary: 'List records of any type, newest first',
    scopes: ['auditor', 'approver', 'admin'],
    query: auditFilterSchema.extend(pagingFields),
    result: z.object({ records: z.array(auditRecordSchema), next }),
    async handle({ app, caller, query }) {
      const { items, next } = await listAuditRecords(app, visibleTo(caller, query), query);
      return { records: items, next };
    },
  }),
  route({
    method: 'get',
    path: '/v1/audit/summary',
    summary: 'Count decisions by outcome, reason, tool and hour',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: decisionFilterSchema,
    result: summarySchema,
    handle: ({ app, caller, query }) => summarize(app, visibleTo(caller, query)),
  }),
  route({
    method: 'get',
    path: '/v1/audit/trace',
    summary: 'Count the calls that reached a value, and list its history or that of a source, oldest first',
    scopes: ['auditor', 'approver', 'admin'],
    query: z.strictObject({
      subject: valueSchema.describe('A value, a domain, a folder, or the name or id of a source'),
      ran: ranSchema,
      agent: nameSchema.optional(),
      after: idSchema.optional().describe('The `next` of the page before'),
      limit: pagingFields.limit,
    }),
    result: traceSchema,
    handle: ({ app, caller, query }) => trace(app, visibleTo(caller, query)),
  }),
  ...auditStreamRoutes,
  ...approvalRoutes,
  ...consoleRoutes,
];
