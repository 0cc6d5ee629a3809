import { z } from 'zod';
import { visibleAgents } from '../../../auth/access.js';
import { standingOf } from '../../../review/approval-status.js';
import { pagingFields } from '../../../review/filter.js';
import { pendingCalls, reject } from '../../../review/queue.js';
import { approvalStatusSchema, waitingCallSchema } from '../../../schema/explanation.js';
import { nameSchema } from '../../../schema/name.js';
import { ZonegateError } from '../../../util/errors.js';
import { SECOND } from '../../../util/time.js';
import { type Route, route } from '../route.js';
import { pause } from './audit-waiting.js';

const LONGEST_WAIT = 300;

export const approvalRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/approvals',
    summary: 'List the refused calls that wait for an answer, newest first',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: z.strictObject({ agent: nameSchema.optional(), ...pagingFields }),
    result: z.object({ approvals: z.array(waitingCallSchema), next: z.string().optional() }),
    handle: ({ app, caller, query }) => pendingCalls(app, visibleAgents(caller, query.agent), query),
  }),
  route({
    method: 'get',
    path: '/v1/approvals/:id',
    summary: 'Learn whether a refused call was approved. If it was, check the call again',
    scopes: ['host', 'role', 'auditor', 'approver', 'admin'],
    query: z.strictObject({
      wait: z.coerce.number().min(0).default(0).describe(`Seconds to wait for an answer, cut to ${LONGEST_WAIT}`),
    }),
    result: z.object({ status: approvalStatusSchema }),
    async handle({ app, caller, id, query, request }) {
      const decision = await app.audit.decision(id, visibleAgents(caller));
      if (caller.scope === 'role' && caller.session !== decision.session) {
        throw new ZonegateError('not_found', `There is no decision ${id}`);
      }
      const deadline = performance.now() + Math.min(query.wait, LONGEST_WAIT) * SECOND;
      let { status } = await standingOf(app, decision);
      while (status === 'pending' && performance.now() < deadline && (await pause({ request }))) {
        ({ status } = await standingOf(app, decision));
      }
      return { status };
    },
  }),
  route({
    method: 'post',
    path: '/v1/approvals/:id/rejection',
    summary: 'Answer no to a refused call, and take back its approval if that is unused',
    scopes: ['approver', 'admin'],
    handle: async ({ app, caller, id }) => reject(app, await app.audit.decision(id, visibleAgents(caller)), caller),
  }),
];
