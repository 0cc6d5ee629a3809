import { z } from 'zod';
import { actingAgent, visibleAgents } from '../../../auth/access.js';
import { promote } from '../../../memory/promote.js';
import { recall, selectAmong } from '../../../memory/recall.js';
import { remember } from '../../../memory/remember.js';
import { submitSigned } from '../../../memory/signed.js';
import { promotionSchema, recalledSchema } from '../../../schema/memory-answers.js';
import { recordInfoSchema } from '../../../schema/memory-record.js';
import { type Actor, noteSchema, recallRequestSchema, shortlistSchema } from '../../../schema/memory-requests.js';
import { nameSchema } from '../../../schema/name.js';
import { sessionTermsSchema } from '../../../schema/session.js';
import type { Caller } from '../../../schema/token.js';
import { ZonegateError } from '../../../util/errors.js';
import { type Route, route } from '../route.js';
import { memoryRepairRoutes } from './memory-repair.js';
import { memoryReviewRoutes } from './memory-review.js';

const actorSchema = z.strictObject({
  agent: nameSchema.optional().describe('For an admin'),
  session: nameSchema.optional().describe("A role token's own is the default"),
  role: nameSchema.optional().describe("A role token's own wins"),
  ...sessionTermsSchema.shape,
});

function actorOf(caller: Caller, body: z.infer<typeof actorSchema>, usualRole = 'executor'): Actor {
  const { parent, subject, limits } = body;
  if ((parent || subject || limits) && caller.scope === 'role')
    throw new ZonegateError('forbidden', 'Only a host may name a parent, a subject or limits');
  const session = body.session ?? caller.session;
  if (session === undefined) throw new ZonegateError('invalid_request', 'session: it is missing');
  if (caller.session !== undefined && session !== caller.session) {
    throw new ZonegateError('forbidden', `This token is for the session "${caller.session}"`);
  }
  return {
    agent: actingAgent(caller, body.agent),
    session,
    parent,
    subject,
    limits,
    role: caller.role ?? body.role ?? usualRole,
    fromModel: caller.scope === 'role',
  };
}

export const memoryRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/memory',
    summary: 'Write a note to D2. A preference, procedure or rule becomes a candidate',
    scopes: ['host', 'role', 'admin'],
    body: noteSchema.extend(actorSchema.shape),
    result: recordInfoSchema,
    status: 201,
    handle: ({ app, caller, body }) => remember(app, actorOf(caller, body), body),
  }),
  route({
    method: 'post',
    path: '/v1/memory/recall',
    summary: 'Search the zones that the role may read',
    scopes: ['host', 'role', 'admin'],
    body: recallRequestSchema.extend(actorSchema.shape),
    result: recalledSchema,
    handle: ({ app, caller, body }) => recall(app, actorOf(caller, body), body),
  }),
  route({
    method: 'post',
    path: '/v1/memory/select',
    summary: "Choose which of your own index's candidates may enter the prompt",
    scopes: ['host', 'role', 'admin'],
    body: shortlistSchema.extend(actorSchema.shape),
    result: recalledSchema,
    handle: ({ app, caller, body }) => selectAmong(app, actorOf(caller, body), body),
  }),
  route({
    method: 'post',
    path: '/v1/memory/:id/promote',
    summary: 'Ask the policy to let a record into D1',
    scopes: ['host', 'role', 'admin'],
    body: z.object(actorSchema.shape),
    result: promotionSchema,
    handle: ({ app, caller, body, id }) => promote(app, actorOf(caller, body, 'gatekeeper'), id),
  }),
  route({
    method: 'post',
    path: '/v1/memory/signed',
    summary: 'Submit a D1 record that the user signed',
    scopes: ['host', 'approver', 'admin'],
    body: z.strictObject({ record: z.string().describe('The JWT') }),
    result: recordInfoSchema,
    status: 201,
    handle: ({ app, caller, body }) => submitSigned(app, body.record, visibleAgents(caller)),
  }),
  ...memoryRepairRoutes,
  ...memoryReviewRoutes,
];
