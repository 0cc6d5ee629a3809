import { z } from 'zod';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';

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

/** The event in which a value was seen. */
export const sourceSchema = z.object({ id: z.string(), session: z.string(), at: z.iso.datetime(), name: z.string() });
export type Source = z.infer<typeof sourceSchema>;

export const untrustedLinkSchema = z.object({ link: z.string(), source: sourceSchema });
export type UntrustedLink = z.infer<typeof untrustedLinkSchema>;
