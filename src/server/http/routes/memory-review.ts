import { z } from 'zod';
import { actingAgent, visibleAgents, visibleTo } from '../../../auth/access.js';
import { confirmationOf } from '../../../memory/confirmation.js';
import { inspectDestinations } from '../../../memory/inspect.js';
import { listConflicts, listRecords, readRecord } from '../../../memory/listing.js';
import { listRecalls } from '../../../memory/recall-log.js';
import { withoutSecrets } from '../../../memory/without-secrets.js';
import { confirmationSchema, conflictSchema, findingSchema, recallInfoSchema } from '../../../schema/memory-answers.js';
import { authorizedSchema, type RecordInfo, recordInfoSchema } from '../../../schema/memory-record.js';
import { memoryPageSchema, recallFilterSchema, recordFilterSchema } from '../../../schema/memory-requests.js';
import { nameSchema } from '../../../schema/name.js';
import type { Caller } from '../../../schema/token.js';
import { redactText } from '../../../targets/redact/redact.js';
import { limits } from '../../../util/limits.js';
import { type Route, route } from '../route.js';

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
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: recordFilterSchema,
    result: z.object({ records: z.array(recordInfoSchema), next }),
    async handle({ app, caller, query }) {
      const page = await listRecords(app, visibleTo(caller, query));
      return { ...page, records: page.records.map(shownTo(caller)) };
    },
  }),
  route({
    method: 'get',
    path: '/v1/memory/conflicts',
    summary: 'List the keys under which live records disagree',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: memoryPageSchema,
    result: z.object({ conflicts: z.array(conflictSchema), next }),
    async handle({ app, caller, query }) {
      const { conflicts, next } = await listConflicts(app, visibleTo(caller, query));
      return {
        conflicts: conflicts.map((each) => ({
          ...each,
          key: caller.scope === 'auditor' ? redactText(each.key) : each.key,
          records: each.records.map(shownTo(caller)),
        })),
        next,
      };
    },
  }),
  route({
    method: 'get',
    path: '/v1/memory/recalls',
    summary: 'List what was recalled, newest first',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: recallFilterSchema,
    result: z.object({ recalls: z.array(recallInfoSchema), next }),
    handle: ({ app, caller, query }) => listRecalls(app.store, visibleTo(caller, query)),
  }),
  route({
    method: 'post',
    path: '/v1/memory/inspect',
    summary: 'Say where destinations have been seen, before the user signs them',
    scopes: ['approver', 'admin'],
    body: z.strictObject({
      agent: nameSchema.optional(),
      destinations: z.array(authorizedSchema).max(limits.targetsPerCall),
    }),
    result: z.object({ findings: z.array(findingSchema) }),
    handle: async ({ app, caller, body }) => ({
      findings: await inspectDestinations(app, actingAgent(caller, body.agent), body.destinations),
    }),
  }),
  route({
    method: 'get',
    path: '/v1/memory/:id/confirmation',
    summary: 'Draft the claims that sign a record as it stands, with no destination',
    scopes: ['approver', 'admin'],
    result: confirmationSchema,
    handle: ({ app, caller, id }) => confirmationOf(app, id, visibleAgents(caller)),
  }),
  route({
    method: 'get',
    path: '/v1/memory/:id',
    summary: 'Read one record',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: recordInfoSchema,
    handle: async ({ app, caller, id }) => shownTo(caller)(await readRecord(app, id, visibleAgents(caller))),
  }),
];
