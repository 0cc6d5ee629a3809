import { z } from 'zod';
import { auditRecordSchema } from './audit.js';
import { excerptSchema } from './explanation.js';
import { recordInfoSchema } from './memory-record.js';

const stamp = { id: z.string(), at: z.iso.datetime(), agent: z.string(), session: z.string().optional() };

export const traceStepSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('sighting'),
    ...stamp,
    type: z.string().describe("The event's type"),
    source: z.string(),
    excerpt: excerptSchema.optional(),
    values: z.array(z.string()).optional().describe('For a source: the first destinations that it named'),
  }),
  z.object({ kind: z.literal('record'), ...stamp, record: recordInfoSchema }),
  z.object({ kind: z.literal('recall'), ...stamp, role: z.string(), records: z.array(z.string()) }),
  z.object({ kind: z.enum(['decision', 'change']), ...stamp, entry: auditRecordSchema }),
]);
export type TraceStep = z.infer<typeof traceStepSchema>;
