import { z } from 'zod';
import { nameSchema } from './name.js';

export const erasureRequestSchema = z
  .strictObject({
    subject: nameSchema.optional(),
    address: nameSchema.optional().describe('An email address, a phone number with its country code, or a chat id'),
    agent: nameSchema.optional().describe('The default is every agent'),
    preview: z.boolean().optional().describe('Only tell what would be erased'),
  })
  .refine(
    ({ subject, address }) => (subject === undefined) !== (address === undefined),
    'give a subject or an address',
  );
export type ErasureRequest = z.infer<typeof erasureRequestSchema>;

export const erasedSchema = z.object({
  sessions: z.int(),
  records: z.int().describe('Of memory'),
  signed: z.array(z.string()).describe('The ids of the live signed records among them'),
  lists: z.array(z.string()).describe('The ids of the lists of contacts that lose only the address'),
  grants: z.array(z.string()).describe('The ids of the live grants that end'),
  log: z.int().optional().describe('Records of the log. A preview does not count them'),
  texts: z.int().optional().describe('For an address: the events that lost their text. A preview does not count them'),
});
export type Erased = z.infer<typeof erasedSchema>;
