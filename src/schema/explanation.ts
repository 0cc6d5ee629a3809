import { z } from 'zod';
import { decisionSchema } from './decision.js';
import { sourceSchema } from './event.js';
import { grantClaimsSchema, grantInfoSchema, termsSchema } from './grant.js';
import { recallInfoSchema } from './memory-answers.js';
import { recordInfoSchema } from './memory-record.js';
import { actSchema } from './signed.js';

export const excerptSchema = z
  .object({ before: z.string(), match: z.string(), after: z.string() })
  .describe('The text around the value, without secrets. `match` is empty if the kept text spells it otherwise');
export type Excerpt = z.infer<typeof excerptSchema>;

export const rowSchema = z
  .object({ sender: z.string().optional(), subject: z.string().optional() })
  .describe("A mail or other item of a tool's result, as it describes itself. The sender is not proven");
export type Row = z.infer<typeof rowSchema>;

export const passageSchema = z.object({
  excerpt: excerptSchema.optional(),
  rows: z.array(rowSchema).optional().describe('The rows that hold the value. The excerpt is from the first'),
});
export type Passage = z.infer<typeof passageSchema>;

const draftSchema = z.object({
  claims: termsSchema.extend({
    sub: z.string(),
    approves: grantClaimsSchema.shape.approves,
    names: grantClaimsSchema.shape.names,
    remembers: z.string().optional(),
  }),
  seconds: z.int().describe('How long it should last'),
});
export type GrantOffer = z.infer<typeof draftSchema>;

/** What the user could sign in answer to a refusal. */
export const offerSchema = z.object({
  once: draftSchema.optional(),
  session: draftSchema.optional().describe('Covers the rest of the session'),
  standing: draftSchema.optional(),
  whyNotOnce: z.string().optional(),
  unremembered: z.array(z.string()).describe('The reasons that no standing grant lifts'),
});
export type Offer = z.infer<typeof offerSchema>;

export const approvalStatusSchema = z.enum(['pending', 'approved', 'rejected', 'expired']);
export type ApprovalStatus = z.infer<typeof approvalStatusSchema>;

const askedBeforeSchema = z.object({
  repeats: z.int().describe('How often it was refused again while it waited'),
  rejectedAt: z.iso.datetime().optional().describe('The last answer to this very call was no'),
});
export type AskedBefore = z.infer<typeof askedBeforeSchema>;

export const waitingCallSchema = decisionSchema.extend(askedBeforeSchema.shape);
export type WaitingCall = z.infer<typeof waitingCallSchema>;

const approvalSchema = grantInfoSchema.pick({ status: true, expiresAt: true }).extend({
  grant: z.string().optional().describe('The grant that was signed with it'),
});
export type ApprovalInfo = z.infer<typeof approvalSchema>;

const pathSchema = z.object({
  value: z.string(),
  source: sourceSchema,
  ...passageSchema.shape,
  notes: z
    .array(z.object({ record: recordInfoSchema, recall: recallInfoSchema.optional() }))
    .describe('Memory that held it'),
});

const signerSchema = z.object({ key: z.string().optional().describe("The key's name"), act: actSchema });
export type SignedBy = z.infer<typeof signerSchema>;

export const explanationSchema = decisionSchema.extend({
  whole: z.boolean().describe('`args` is the whole call'),
  status: approvalStatusSchema,
  approval: approvalSchema.optional().describe('What became of the approval that answered it'),
  ...askedBeforeSchema.partial().shape,
  answeredBy: signerSchema.optional().describe('Who approved or rejected it'),
  signers: z.record(z.string(), signerSchema).describe('Who signed each grant and approval that was considered'),
  paths: z.array(pathSchema).describe('How each value from untrusted content came to this call'),
  offer: offerSchema,
});
export type Explanation = z.infer<typeof explanationSchema>;
export type OriginPath = z.infer<typeof pathSchema>;
