import { z } from 'zod';
import { limits } from '../../limits.js';
import { conflictSchema, findingSchema, recallInfoSchema } from '../../memory/answers.js';
import { authorizedSchema, type RecordInfo, recordInfoSchema, withoutSecrets } from '../../memory/record.js';
import { pageSchema, recallFilterSchema, recordFilterSchema } from '../../memory/requests.js';
import { nameSchema } from '../../name.js';
import type { Caller } from '../../tokens/tokens.js';
import { actingAgent, type Route, route, visibleAgent } from '../route.js';

const next = z.string().optional();

function shownTo({ scope }: Caller): (record: RecordInfo) => RecordInfo {
  return scope === 'auditor' ? withoutSecrets : (record) => record;
}

/** `/v1/memory/:id` comes last, or it would take the named paths for ids. */
export const memoryReviewRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/memory',
    summary: 'List records, newest first',
    scopes: ['host', 'auditor', 'admin'],
    query: recordFilterSchema,
    result: z.object({ records: z.array(recordInfoSchema), next }),
    async handle({ app, caller, query }) {
      const page = await app.memory.list({ ...query, agent: visibleAgent(caller, query.agent) });
      return { ...page, records: page.records.map(shownTo(caller)) };
    },
  }),
  route({
    method: 'get',
    path: '/v1/memory/conflicts',
    summary: 'List the keys under which live records disagree',
    scopes: ['host', 'auditor', 'admin'],
    query: pageSchema,
    result: z.object({ conflicts: z.array(conflictSchema), next }),
    async handle({ app, caller, query }) {
      const { conflicts, next } = await app.memory.conflicts({ ...query, agent: visibleAgent(caller, query.agent) });
      return { conflicts: conflicts.map((each) => ({ ...each, records: each.records.map(shownTo(caller)) })), next };
    },
  }),
  route({
    method: 'get',
    path: '/v1/memory/recalls',
    summary: 'List what was recalled, newest first',
    scopes: ['host', 'auditor', 'admin'],
    query: recallFilterSchema,
    result: z.object({ recalls: z.array(recallInfoSchema), next }),
    handle: ({ app, caller, query }) => app.memory.recalls({ ...query, agent: visibleAgent(caller, query.agent) }),
  }),
  route({
    method: 'post',
    path: '/v1/memory/inspect',
    summary: 'Say where destinations have been seen, before the user signs them',
    scopes: ['admin'],
    body: z.strictObject({
      agent: nameSchema.optional(),
      destinations: z.array(authorizedSchema).max(limits.targetsPerCall),
    }),
    result: z.object({ findings: z.array(findingSchema) }),
    handle: async ({ app, caller, body }) => ({
      findings: await app.memory.inspect(actingAgent(caller, body.agent), body.destinations),
    }),
  }),
  route({
    method: 'get',
    path: '/v1/memory/:id',
    summary: 'Read one record',
    scopes: ['host', 'auditor', 'admin'],
    result: recordInfoSchema,
    handle: async ({ app, caller, id }) => shownTo(caller)(await app.memory.get(id, caller.agent)),
  }),
];
