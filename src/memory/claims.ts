import { z } from 'zod';
import { limits } from '../limits.js';
import { nameSchema } from '../name.js';
import { signedClaimsSchema } from '../signing/claims.js';
import { kindSchema } from '../targets/target.js';

export const RECORD_TYPE = 'zonegate-record+jwt';

/** What a record authorizes. The kind `words` stands for any identifier that its value holds as whole words. */
export const authorizedSchema = z.strictObject({
  kind: kindSchema('email', 'channel', 'path', 'url', 'words'),
  value: z.string().min(1),
});
export type Authorized = z.infer<typeof authorizedSchema>;

export const recordClaimsSchema = signedClaimsSchema.extend({
  sub: nameSchema,
  text: z
    .string()
    .min(1)
    .max(16_384)
    .regex(/^[^\0\p{Cs}]*$/u, 'must not hold NUL'),
  destinations: z.array(authorizedSchema).max(limits.targetsPerCall),
});

export const recordInfoSchema = z.object({
  id: z.string(),
  agent: z.string(),
  text: z.string(),
  destinations: z.array(authorizedSchema),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
});
export type RecordInfo = z.infer<typeof recordInfoSchema>;
