import { z } from 'zod';
import { limits } from '../limits.js';
import { nameSchema } from '../name.js';
import { signedClaimsSchema } from '../signing/claims.js';
import { authorizedSchema, contentSchema, memoryLimits, sourceNameSchema } from './record.js';

export const RECORD_TYPE = 'zonegate-record+jwt';

export const recordClaimsSchema = signedClaimsSchema.extend({
  ...contentSchema.shape,
  sub: nameSchema,
  destinations: z.array(authorizedSchema).max(limits.targetsPerCall),
  source: sourceNameSchema.default('user'),
  replaces: z.array(nameSchema).max(memoryLimits.parents).default([]),
});
export type RecordClaims = z.infer<typeof recordClaimsSchema>;
