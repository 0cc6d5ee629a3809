import { z } from 'zod';
import { auditRecordSchema } from './audit.js';
import { decisionSchema } from './decision.js';
import { passageSchema } from './explanation.js';
import { recordInfoSchema } from './memory-record.js';

const stamp = { id: z.string(), at: z.iso.datetime(), agent: z.string(), session: z.string().optional() };

export const traceStepSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('sighting'),
    ...stamp,
    type: z.string().describe("The event's type"),
    source: z.string(),
    ...passageSchema.shape,
    values: z.array(z.string()).optional().describe('For a source: the first destinations that it named'),
    moreValues: z.int().optional().describe('How many others it named'),
  }),
  z.object({ kind: z.literal('record'), ...stamp, record: recordInfoSchema }),
  z.object({ kind: z.literal('recall'), ...stamp, role: z.string(), records: z.array(z.string()) }),
  z.object({ kind: z.enum(['decision', 'change']), ...stamp, entry: auditRecordSchema }),
]);
export type TraceStep = z.infer<typeof traceStepSchema>;

const reachSchema = z.object({
  ran: z.int().describe('How many calls to the value, or to what the source named, ran'),
  stopped: z.int(),
  atLeast: z
    .array(z.enum(['ran', 'stopped']))
    .optional()
    .describe('The counts that were cut off at 10,000'),
  calls: z.array(decisionSchema).describe('The latest that ran. The filter `ran` lists them all'),
});
export type Reach = z.infer<typeof reachSchema>;

export const traceSchema = z.object({
  reach: reachSchema.optional().describe('On the first page'),
  steps: z.array(traceStepSchema),
  erased: z.literal(true).optional().describe('There has been an erasure, so the history may have gaps'),
  next: z.string().optional().describe('Set if there is another page'),
});
export type Trace = z.infer<typeof traceSchema>;
