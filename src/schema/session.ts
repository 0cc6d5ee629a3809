import { z } from 'zod';
import { limits } from '../util/limits.js';
import { ruleSchema, termsSchema } from './grant.js';
import { nameSchema } from './name.js';

export const sessionLimitsSchema = z
  .strictObject({
    tools: termsSchema.shape.tools.optional(),
    allow: z
      .array(ruleSchema.omit({ from: true, line: true }))
      .max(limits.rulesPerLimit)
      .optional()
      .describe('Each target must match one of these'),
    uses: z.int().min(0).optional().describe('How many calls may run'),
  })
  .describe('The most that the session and its children may do. It only takes away from the grants');
export type SessionLimits = z.infer<typeof sessionLimitsSchema>;

const factSchema = z.union([z.string(), z.number(), z.boolean()]);

export const factsSchema = z
  .record(
    nameSchema,
    z.union([factSchema, z.array(factSchema)], 'give a text, a number, true, false or a list of them'),
  )
  .refine((facts) => JSON.stringify(facts).length <= limits.factChars, `must fit in ${limits.factChars} characters`)
  .describe('What the host knows about its user, such as their team');
export type HostFacts = z.infer<typeof factsSchema>;

/** What a host may say about a session, with any request. Once said, it holds for good. */
export const sessionTermsSchema = z.object({
  parent: nameSchema.nullish().describe('The session that started this one'),
  subject: nameSchema
    .nullish()
    .describe("Whom the session serves. No other subject's sessions see its memory or origins"),
  limits: sessionLimitsSchema.nullish(),
});
export type SessionTerms = z.infer<typeof sessionTermsSchema>;

export const openingSchema = z.strictObject({
  session: nameSchema,
  ...sessionTermsSchema.shape,
  role: nameSchema.nullish().describe('A role that it acts in. Its children get no more'),
  facts: factsSchema.nullish(),
});
export type Opening = z.infer<typeof openingSchema>;
