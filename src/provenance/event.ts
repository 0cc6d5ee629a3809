import { z } from 'zod';
import { limits } from '../limits.js';
import { nameSchema } from '../name.js';

const session = nameSchema.optional();

/** What a host reports. Within a check, `session` defaults to the check's. */
export const eventSchema = z.discriminatedUnion(
  'type',
  [
    z.strictObject({ session, type: z.literal('user_message'), text: z.string().max(limits.userMessageChars) }),
    z.strictObject({ session, type: z.literal('tool_result'), call: nameSchema, result: z.unknown().optional() }),
    z.strictObject({
      session,
      type: z.literal('content'),
      source: z.string().min(1).max(limits.urlChars).describe('Where it came from, such as mail:17'),
      text: z.string(),
    }),
  ],
  'must be "user_message", "tool_result" or "content"',
);

export type Event = z.infer<typeof eventSchema>;
