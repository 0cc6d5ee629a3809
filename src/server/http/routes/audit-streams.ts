import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { visibleAgents, visibleTo } from '../../../auth/access.js';
import { leastLengths, lengthOf, readSpans, wholeChains } from '../../../log/spans.js';
import { ChainCheck, headSchema, verificationSchema } from '../../../log/verify.js';
import { exportOf, follow } from '../../../review/export.js';
import { auditFilterSchema } from '../../../review/filter.js';
import { auditRecordSchema, type Position, positionSchema } from '../../../schema/audit.js';
import { type Exchange, type Route, route } from '../route.js';
import { isStillValid, pause } from './audit-waiting.js';

/** Streams JSON lines no faster than the client reads them. `total` lets it draw a progress bar. */
async function sendLines(response: ServerResponse, chunks: AsyncIterable<string>, total?: number): Promise<undefined> {
  if (total !== undefined) response.setHeader('zonegate-records', total);
  response.writeHead(200, { 'content-type': 'application/jsonl', 'x-content-type-options': 'nosniff' }).flushHeaders();
  await pipeline(chunks, response).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  });
}

async function sendNewRecords(
  { app, caller, query, request, response }: Exchange<unknown, z.infer<typeof auditFilterSchema>>,
  resuming?: { after?: Position | undefined },
): Promise<undefined> {
  const filter = visibleTo(caller, query);
  const mayGoOn = async (): Promise<boolean> => (await pause({ request })) && isStillValid({ app, caller, request });
  return sendLines(response, await follow(app, filter, mayGoOn, resuming));
}

export const auditStreamRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/audit/export',
    summary: 'Stream the log as JSON lines, oldest first',
    scopes: ['auditor', 'approver', 'admin'],
    query: auditFilterSchema,
    result: auditRecordSchema.optional().describe('Each line'),
    async handle({ app, caller, query, response }) {
      const { chunks, total } = await exportOf(app, visibleTo(caller, query));
      return sendLines(response, chunks, total);
    },
  }),
  route({
    method: 'get',
    path: '/v1/audit/follow',
    summary: 'Stream new records as JSON lines, with blank lines to keep the connection',
    scopes: ['auditor', 'approver', 'admin'],
    query: auditFilterSchema,
    result: auditRecordSchema.optional().describe('Each line'),
    handle: (exchange) => sendNewRecords(exchange),
  }),
  route({
    method: 'post',
    path: '/v1/audit/follow',
    summary: 'The same, from a position on. Further lines give the new `position` of each chain that has moved',
    scopes: ['auditor', 'approver', 'admin'],
    query: auditFilterSchema,
    body: z.strictObject({ after: positionSchema.optional().describe('Without it, the stream starts now') }),
    result: z
      .union([auditRecordSchema, z.object({ position: positionSchema })])
      .optional()
      .describe('Each line'),
    handle: (exchange) => sendNewRecords(exchange, exchange.body),
  }),
  route({
    method: 'post',
    path: '/v1/audit/verify',
    summary: 'Check every chain. JSON lines tell the `records` done so far, and the last is the verdict',
    scopes: ['auditor', 'approver', 'admin'],
    body: z.strictObject({ heads: z.array(headSchema).default([]).describe('Those of a checkpoint') }),
    result: verificationSchema.optional(),
    async handle({ app, caller, body, response }) {
      const agents = visibleAgents(caller);
      const least = await leastLengths(app.store, agents);
      const spans = await wholeChains(app.store, agents);
      const check = new ChainCheck(body.heads.filter((head) => agents.has(head.agent)));
      async function* lines(): AsyncGenerator<string> {
        const everyRow = spans.map((span) => ({ ...span, from: Number.MIN_SAFE_INTEGER }));
        for await (const rows of readSpans(app.store, everyRow)) {
          for (const row of rows) check.addRow(row);
          yield `{"records":${check.records}}\n`;
        }
        yield `${JSON.stringify(check.finish(least))}\n`;
      }
      return sendLines(response, lines(), lengthOf(spans));
    },
  }),
];
