import { z } from 'zod';
import { sourceSchema } from './event.js';
import {
  memoryLimits,
  recordClaimsSchema,
  recordInfoSchema,
  recordStatusSchema,
  sourceNameSchema,
  textSchema,
} from './memory-record.js';
import { nameSchema } from './name.js';

const ids = z.array(z.string());

export const recalledSchema = z.object({
  id: z.string().describe('Of this recall, in the log'),
  items: z.array(
    recordInfoSchema.extend({
      conflict: z
        .object({ with: ids, outrankedBy: z.string().optional() })
        .optional()
        .describe('Other live records say something else under its key'),
    }),
  ),
  conflicts: z.array(z.object({ key: z.string(), records: ids.describe('By authority, and then newest first') })),
  context: z.string().describe('The items as text for a prompt, one to a line'),
});
export type Recalled = z.infer<typeof recalledSchema>;

export const recallInfoSchema = z.object({
  id: nameSchema,
  agent: nameSchema,
  session: nameSchema,
  role: nameSchema,
  at: z.iso.datetime(),
  query: textSchema.optional(),
  records: z.array(nameSchema).max(memoryLimits.slots),
});
export type RecallInfo = z.infer<typeof recallInfoSchema>;

export const promotionSchema = z.object({
  promoted: z.boolean(),
  reasons: z.array(z.object({ code: z.string(), value: z.string().optional(), message: z.string() })),
  policy: z.string(),
  record: recordInfoSchema.optional().describe('A role token gets it only if it is now in D1, and the role recalls D1'),
});
export type Promotion = z.infer<typeof promotionSchema>;

export const conflictSchema = z.object({ agent: z.string(), key: z.string(), records: z.array(recordInfoSchema) });
export type RecordConflict = z.infer<typeof conflictSchema>;

export const impactSchema = z.object({
  records: ids.describe('With all that derive from them. Purge these from outside indexes'),
  sessions: z
    .array(z.object({ session: z.string(), firstRecall: z.string(), lastAt: z.iso.datetime() }))
    .describe('Those that recalled any of them'),
});
export type Impact = z.infer<typeof impactSchema>;

export const revocationSchema = z.object({
  status: recordStatusSchema.describe('Of the record itself'),
  count: z.int().describe('The records that would end, itself among them'),
  signed: z.int().describe('How many of those the user signed'),
  records: z.array(recordInfoSchema).describe('The first of them, by authority'),
  sessions: z.int().describe('How many sessions recalled any'),
  digest: z.string().describe('As `expect`, it lets a revocation end these records and no others'),
});
export type Revocation = z.infer<typeof revocationSchema>;

export const confirmationSchema = z.object({
  claims: recordClaimsSchema.omit({ iss: true, aud: true, jti: true, iat: true }),
  outranks: z.array(recordInfoSchema).describe("The user's own records that it contradicts, and would rise above"),
});
export type Confirmation = z.infer<typeof confirmationSchema>;

export const suspensionSchema = z.object({
  agent: nameSchema,
  source: sourceNameSchema.optional().describe('Absent for a freeze'),
  at: z.iso.datetime(),
});
export type Suspension = z.infer<typeof suspensionSchema>;

export const findingSchema = z.object({
  kind: z.string(),
  value: z.string(),
  origins: z.array(z.string()),
  source: sourceSchema.optional(),
  byAgent: z.boolean().describe('The agent wrote it down, or used it without your word'),
});
export type DestinationFinding = z.infer<typeof findingSchema>;

/** One line of an export. */
export const exportEntrySchema = z.union([
  z.strictObject({ record: recordInfoSchema, jwt: z.string().optional() }),
  z.strictObject({ recall: recallInfoSchema }),
  z.strictObject({ stop: suspensionSchema }),
]);
export type ExportEntry = z.infer<typeof exportEntrySchema>;

export const restoredSchema = z.object({
  imported: z.number(),
  skipped: z.number().describe('Already here'),
  demoted: ids.describe('Records of D1 that came back in D2, as candidates'),
});
export type Restored = z.infer<typeof restoredSchema>;
