import { z } from 'zod';
import { actingAgent, visibleAgents } from '../../../auth/access.js';
import { answerAsks, askAnswerSchema, askSchema, openAsk } from '../../../gate/open-asks.js';
import { untrustedLinksIn } from '../../../gate/reply-links.js';
import { recordHandoffs, withoutHandoffs } from '../../../origins/handoffs.js';
import { untrustedLinkSchema } from '../../../schema/event.js';
import { nameSchema } from '../../../schema/name.js';
import { limits } from '../../../util/limits.js';
import { checkInInfoSchema, checkInSchema, listCheckIns, recordCheckIn } from '../../check-ins.js';
import { type Route, route } from '../route.js';

const textSchema = z.strictObject({ session: nameSchema, text: z.string().max(limits.userMessageChars) });

export const hostRoutes: Route[] = [
  route({
    method: 'post',
    path: '/v1/guards',
    summary: 'Show that a guard is at work in its host',
    scopes: ['host'],
    body: checkInSchema,
    async handle({ app, caller, body }) {
      await app.store.write([
        recordCheckIn({ ...body, agent: actingAgent(caller), token: caller.id, at: app.clock() }),
      ]);
    },
  }),
  route({
    method: 'get',
    path: '/v1/guards',
    summary: 'List when each guard last checked in',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: z.object({ checkIns: z.array(checkInInfoSchema) }),
    handle: async ({ app, caller }) => ({ checkIns: await listCheckIns(app.store, visibleAgents(caller)) }),
  }),
  route({
    method: 'post',
    path: '/v1/asks',
    summary: "Note that the host's own prompt is open for a decision",
    scopes: ['host'],
    body: askSchema,
    handle: async ({ app, caller, body }) =>
      openAsk(app, await app.audit.decision(body.decision, visibleAgents(caller)), body),
  }),
  route({
    method: 'post',
    path: '/v1/asks/answers',
    summary: 'Record what came of open prompts, by their call',
    scopes: ['host'],
    body: askAnswerSchema,
    result: z.object({ answered: z.int() }),
    handle: async ({ app, caller, body }) => ({ answered: await answerAsks(app, actingAgent(caller), body) }),
  }),
  route({
    method: 'post',
    path: '/v1/handoffs',
    summary: 'Report text that the model gave to a scheduler or another agent, and that may come back as a prompt',
    scopes: ['host'],
    body: z.strictObject({ texts: z.array(z.string()).max(limits.targetsPerCall) }),
    handle: ({ app, caller, body }) => recordHandoffs(app.store, actingAgent(caller), body.texts),
  }),
  route({
    method: 'post',
    path: '/v1/prompts',
    summary: "Report a prompt whose author the host cannot prove. It is the user's, but for what was handed off",
    scopes: ['host'],
    body: textSchema,
    maxBytes: limits.eventBytes,
    result: z.object({ handedOff: z.boolean() }),
    async handle({ app, caller, body: { session, text } }) {
      const agent = actingAgent(caller);
      const own = await withoutHandoffs(app.store, agent, text);
      if (own !== text) await app.gate.report(agent, { session, type: 'content', source: 'handoff', text });
      if (/[\p{L}\p{N}]/u.test(own)) await app.gate.report(agent, { session, type: 'user_message', text: own });
      return { handedOff: own !== text };
    },
  }),
  route({
    method: 'post',
    path: '/v1/links',
    summary: 'Find the links in a reply that were seen only in untrusted content. It decides and records nothing',
    scopes: ['host'],
    body: textSchema,
    result: z.object({ links: z.array(untrustedLinkSchema) }),
    handle: async ({ app, caller, body: { session, text } }) => ({
      links: await untrustedLinksIn(app, { agent: actingAgent(caller), session }, text),
    }),
  }),
];
