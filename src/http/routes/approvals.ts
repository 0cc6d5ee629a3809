import { z } from 'zod';
import { statusOf, statusSchema } from '../../approvals/status.js';
import { ZonegateError } from '../../errors.js';
import { SECOND } from '../../time.js';
import { type Route, route } from '../route.js';
import { pause } from './audit-streams.js';

const LONGEST_WAIT = 300;

export const approvalRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/approvals/:id',
    summary: 'Learn whether a refused call was approved. If it was, check the call again',
    scopes: ['host', 'role', 'auditor', 'admin'],
    query: z.strictObject({
      wait: z.coerce.number().min(0).default(0).describe(`Seconds to wait for an answer, cut to ${LONGEST_WAIT}`),
    }),
    result: z.object({ status: statusSchema }),
    async handle({ app, caller, id, query, request }) {
      const decision = await app.auditQueries.decision(id, caller.agent);
      if (caller.scope === 'role' && caller.session !== decision.session) {
        throw new ZonegateError('not_found', `There is no decision ${id}`);
      }
      const deadline = performance.now() + Math.min(query.wait, LONGEST_WAIT) * SECOND;
      let status = await statusOf(app, decision);
      while (status === 'pending' && performance.now() < deadline && (await pause({ request }))) {
        status = await statusOf(app, decision);
      }
      return { status };
    },
  }),
];
