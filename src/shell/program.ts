import { z } from 'zod';
import { effectSchema, kindSchema } from '../targets/target.js';

const wordKindSchema = kindSchema('email', 'channel', 'path', 'url', 'text', 'data');

export const programSchema = z.strictObject({
  effect: effectSchema,
  flags: z.record(z.string(), wordKindSchema).optional(),
  operands: z.union([wordKindSchema, z.array(wordKindSchema).min(1)]).optional(),
  stdin: z.literal('mail').optional(),
});

export type Program = z.infer<typeof programSchema>;
