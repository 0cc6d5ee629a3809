import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { actingAgent, visibleAgents } from '../../../auth/access.js';
import { exportMemory } from '../../../memory/export.js';
import { importEntries } from '../../../memory/import.js';
import {
  impactOfRecord,
  previewRevocation,
  quarantine,
  release,
  revokeRecord,
  setFrozen,
} from '../../../memory/repair.js';
import { listSuspensions } from '../../../memory/suspensions.js';
import { withoutSecrets } from '../../../memory/without-secrets.js';
import { forget } from '../../../origins/forget.js';
import { storedSource } from '../../../origins/source.js';
import { erasedSchema, erasureRequestSchema } from '../../../schema/erasure.js';
import {
  exportEntrySchema,
  impactSchema,
  restoredSchema,
  revocationSchema,
  suspensionSchema,
} from '../../../schema/memory-answers.js';
import { memoryLimits, sourceNameSchema } from '../../../schema/memory-record.js';
import { nameSchema } from '../../../schema/name.js';
import { limits } from '../../../util/limits.js';
import { erase } from '../../erasure/erase.js';
import { type Route, route } from '../route.js';

const ofAgent = z.strictObject({ agent: nameSchema.optional() });
const ofSource = ofAgent.extend({ source: sourceNameSchema });

/** A host or an approver may stop things. Only an admin lets them go on. */
export const memoryRepairRoutes: Route[] = [
  route({
    method: 'delete',
    path: '/v1/memory/:id',
    summary: 'Revoke a record and all that derive from it',
    scopes: ['host', 'approver', 'admin'],
    query: z.strictObject({ expect: z.string().optional().describe('The `digest` of the revocation that was shown') }),
    result: impactSchema,
    handle: ({ app, caller, id, query }) => revokeRecord(app, id, visibleAgents(caller), query.expect),
  }),
  route({
    method: 'get',
    path: '/v1/memory/:id/revocation',
    summary: 'Show what revoking a record would end',
    scopes: ['approver', 'admin'],
    result: revocationSchema,
    handle: ({ app, caller, id }) => previewRevocation(app, id, visibleAgents(caller)),
  }),
  route({
    method: 'get',
    path: '/v1/memory/:id/impact',
    summary: 'List what derives from a record, and the sessions that read any of it',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    result: impactSchema,
    handle: ({ app, caller, id }) => impactOfRecord(app, id, visibleAgents(caller)),
  }),
  route({
    method: 'post',
    path: '/v1/memory/quarantine',
    summary: 'Keep all that came from a source out of recall',
    scopes: ['host', 'approver', 'admin'],
    body: ofSource,
    result: impactSchema,
    handle: ({ app, caller, body }) => quarantine(app, actingAgent(caller, body.agent), body.source),
  }),
  route({
    method: 'post',
    path: '/v1/memory/release',
    summary: 'End a quarantine',
    scopes: ['admin'],
    body: ofSource,
    handle: ({ app, caller, body }) => release(app, actingAgent(caller, body.agent), body.source),
  }),
  route({
    method: 'post',
    path: '/v1/erasures',
    summary: 'Remove all that is held about a subject or an address',
    scopes: ['admin'],
    body: erasureRequestSchema,
    result: erasedSchema,
    handle: ({ app, caller, body }) => erase(app, body, visibleAgents(caller, body.agent)),
  }),
  route({
    method: 'post',
    path: '/v1/sources/forget',
    summary: 'Forget all that the agent read from a source',
    scopes: ['admin'],
    body: ofSource,
    handle: ({ app, caller, body }) => forget(app, actingAgent(caller, body.agent), body.source),
  }),
  route({
    method: 'post',
    path: '/v1/memory/freeze',
    summary: "Refuse the agent's writes and promotions",
    scopes: ['host', 'approver', 'admin'],
    body: ofAgent,
    handle: ({ app, caller, body }) => setFrozen(app, actingAgent(caller, body.agent), true),
  }),
  route({
    method: 'post',
    path: '/v1/memory/thaw',
    summary: 'End a freeze',
    scopes: ['admin'],
    body: ofAgent,
    handle: ({ app, caller, body }) => setFrozen(app, actingAgent(caller, body.agent), false),
  }),
  route({
    method: 'get',
    path: '/v1/memory/stops',
    summary: 'List quarantines and freezes',
    scopes: ['host', 'auditor', 'approver', 'admin'],
    query: ofAgent,
    result: z.object({ stops: z.array(suspensionSchema) }),
    handle: async ({ app, caller, query }) => ({
      stops: (await listSuspensions(app.store, visibleAgents(caller, query.agent))).map((stop) => ({
        ...stop,
        source: stop.source && storedSource(stop.source),
      })),
    }),
  }),
  route({
    method: 'get',
    path: '/v1/memory/export',
    summary: "Stream an agent's records, recalls and stops as JSON Lines",
    scopes: ['auditor', 'approver', 'admin'],
    query: ofAgent,
    result: exportEntrySchema.optional(),
    async handle({ app, caller, query, response }) {
      const entries = exportMemory(app, actingAgent(caller, query.agent));
      response.writeHead(200, { 'content-type': 'application/jsonl; charset=utf-8' });
      await pipeline(async function* () {
        for await (const entry of entries) {
          // A signature holds the text too.
          const shown =
            caller.scope === 'auditor' && 'record' in entry ? { record: withoutSecrets(entry.record) } : entry;
          yield `${JSON.stringify(shown)}\n`;
        }
      }, response);
      return undefined;
    },
  }),
  route({
    method: 'post',
    path: '/v1/memory/import',
    summary: 'Take in entries of an export',
    scopes: ['admin'],
    body: ofAgent.extend({
      entries: z.array(exportEntrySchema).max(memoryLimits.page),
      keepPromoted: z
        .boolean()
        .optional()
        .describe("Believe the file on promotions, and on which words are the user's"),
    }),
    maxBytes: limits.eventBytes,
    result: restoredSchema,
    handle: ({ app, caller, body }) =>
      importEntries(app, actingAgent(caller, body.agent), body.entries, body.keepPromoted),
  }),
];
