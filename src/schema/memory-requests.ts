import { z } from 'zod';
import {
  contentSchema,
  memoryLimits,
  recordInfoSchema,
  recordStatusSchema,
  sourceNameSchema,
  zoneSchema,
} from './memory-record.js';
import { nameSchema } from './name.js';
import type { SessionTerms } from './session.js';

/** Who reads or writes. It comes from the token and the host, never from a model. */
export interface Actor extends SessionTerms {
  agent: string;
  session: string;
  role: string;
  /** The caller holds a role token, so the model may read the answer. */
  fromModel?: boolean | undefined;
}

/** Not strict: whatever else a model says of its note, such as a source or a zone, is dropped. */
export const noteSchema = contentSchema.extend({
  confidence: recordInfoSchema.shape.confidence,
  parents: z
    .array(nameSchema)
    .max(memoryLimits.parents)
    .default([])
    .describe('Besides those that the session recalled'),
  replaces: nameSchema.optional().describe('An earlier version in D2, from the same sources'),
  expiresAt: z.iso.datetime({ offset: true }).optional(),
});
export type Note = z.infer<typeof noteSchema>;

const slots = {
  scope: nameSchema.optional().describe('Also search this scope'),
  limit: z.int().min(1).max(memoryLimits.slots).default(15),
};
const queryText = z.string().max(memoryLimits.queryChars);

export const recallRequestSchema = z.strictObject({ query: queryText, ...slots });
export type RecallRequest = z.infer<typeof recallRequestSchema>;

export const shortlistSchema = z.strictObject({
  candidates: z
    .array(z.object({ id: nameSchema, score: z.number().describe('Higher is more relevant') }))
    .max(memoryLimits.candidates),
  query: queryText.optional().describe('Only for the log'),
  ...slots,
});
export type Shortlist = z.infer<typeof shortlistSchema>;

export const memoryPageSchema = z.strictObject({
  agent: nameSchema.optional(),
  limit: z.coerce.number().int().min(1).max(memoryLimits.page).default(100),
  cursor: z
    .string()
    .regex(/^[^\0]*$/)
    .optional()
    .describe('The `next` of the page before'),
});
export type MemoryPage = z.infer<typeof memoryPageSchema>;

export const recordFilterSchema = memoryPageSchema.extend({
  status: recordStatusSchema.optional().describe('The default is active and candidate'),
  zone: zoneSchema.optional(),
  source: sourceNameSchema.optional(),
  key: nameSchema.optional(),
  scope: nameSchema.optional(),
  subject: nameSchema.optional(),
});
export type RecordFilter = z.infer<typeof recordFilterSchema>;

export const recallFilterSchema = memoryPageSchema.extend({
  session: nameSchema.optional(),
  record: nameSchema.optional(),
});
export type RecallFilter = z.infer<typeof recallFilterSchema>;
