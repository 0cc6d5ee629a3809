import { z } from 'zod';
import { actingAgent, visibleAgents } from '../../../auth/access.js';
import { recordHostAnswer } from '../../../gate/host-answer.js';
import { answerSchema, checkRequestSchema } from '../../../schema/check.js';
import { eventSchema } from '../../../schema/event.js';
import { sandboxPlanSchema } from '../../../schema/sandbox.js';
import { openingSchema } from '../../../schema/session.js';
import type { Caller } from '../../../schema/token.js';
import { sha256 } from '../../../util/digest.js';
import { ZonegateError } from '../../../util/errors.js';
import { limits } from '../../../util/limits.js';
import { validTraceparent } from '../../../util/traceparent.js';
import { bearerOf } from '../access.js';
import { type Route, route } from '../route.js';

const FOR_HOSTS = ['parent', 'subject', 'limits', 'facts', 'confine'] as const;

export const gateRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/check',
    summary: 'Decide whether a tool call may run',
    scopes: ['host', 'role'],
    checksRevocation: true,
    body: checkRequestSchema,
    result: answerSchema,
    async handle({ app, caller, body, request }) {
      const fromModel = caller.scope === 'role';
      if (fromModel) refuseOverreach(caller, body);
      // Events are applied before the check's own read could find the token revoked.
      if (body.events?.length) await app.tokens.authenticate(sha256(bearerOf(request)));
      const vouched = { role: caller.role ?? body.role, agent: actingAgent(caller), token: caller.id, fromModel };
      const traceparent = validTraceparent(request.headers.traceparent);
      return app.metrics.watch(app.gate.check(Object.assign(body, vouched, traceparent && { traceparent })));
    },
  }),
  route({
    method: 'post',
    path: '/v1/sessions',
    summary: 'Say what a session is and may do, before it makes a request of its own',
    scopes: ['host'],
    body: openingSchema,
    handle: ({ app, caller, body }) => app.openings.open(actingAgent(caller), body),
  }),
  route({
    method: 'post',
    path: '/v1/sandbox',
    summary: "Tell what a tool's confined commands may read and write",
    scopes: ['host'],
    body: checkRequestSchema.pick({ session: true, tool: true }),
    result: sandboxPlanSchema,
    handle: ({ app, caller, body }) => app.sandboxPlanner.planFor(actingAgent(caller), body),
  }),
  route({
    method: 'post',
    path: '/v1/events',
    summary: 'Report what the user wrote, or what the agent saw',
    scopes: ['host'],
    body: eventSchema,
    maxBytes: limits.eventBytes,
    result: z.object({ id: z.string() }),
    handle: async ({ app, caller, body }) => ({ id: await app.gate.report(actingAgent(caller), body) }),
    handleLarge: async ({ app, caller }, body) => ({
      id: await app.largeRequests.report(actingAgent(caller), body, { token: caller.id }),
    }),
  }),
  route({
    method: 'post',
    path: '/v1/decisions/:id/answer',
    summary: "Record what the user answered to the host's own prompt for an ask",
    scopes: ['host'],
    body: z.strictObject({ approved: z.boolean() }),
    handle: async ({ app, caller, id, body }) =>
      recordHostAnswer(app, await app.audit.decision(id, visibleAgents(caller)), body.approved ? 'yes' : 'no'),
  }),
];

function refuseOverreach({ session }: Caller, body: z.infer<typeof checkRequestSchema>): void {
  if (body.session !== session) throw new ZonegateError('forbidden', `This token is for the session "${session}"`);
  const field = body.events?.length ? 'events' : FOR_HOSTS.find((name) => body[name]);
  if (field) throw new ZonegateError('forbidden', `Only a host may give "${field}"`);
}
