import { z } from 'zod';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';
import { sessionTermsSchema } from './session.js';

const partySchema = z.string().min(1).max(limits.identifierChars);
const place = { session: nameSchema.optional(), ...sessionTermsSchema.shape, role: nameSchema.nullish() };

/** What a host reports. Within a check, `session` defaults to the check's. */
export const eventSchema = z.discriminatedUnion(
  'type',
  [
    z.strictObject({ ...place, type: z.literal('user_message'), text: z.string().max(limits.userMessageChars) }),
    z.strictObject({ ...place, type: z.literal('tool_result'), call: nameSchema, result: z.unknown().optional() }),
    z.strictObject({
      ...place,
      type: z.literal('content'),
      source: z.string().min(1).max(limits.urlChars).describe('Where it came from, such as mail:17'),
      text: z.string(),
      author: partySchema.optional().describe('Who provably wrote it: an address, or a name or id'),
      readers: z.array(partySchema).max(limits.targetsPerCall).optional().describe('Who else can see it'),
      public: z.boolean().optional().describe('Anyone can see it'),
    }),
    z.strictObject({
      ...place,
      type: z.literal('plan'),
      tools: z.array(nameSchema).max(limits.rulesPerGrant).describe("Chosen by a planner from the user's words alone"),
    }),
  ],
  'must be "user_message", "tool_result", "content" or "plan"',
);

export type Event = z.infer<typeof eventSchema>;

/** The event in which a value was seen. */
export const sourceSchema = z.object({ id: z.string(), session: z.string(), at: z.iso.datetime(), name: z.string() });
export type Source = z.infer<typeof sourceSchema>;

export const untrustedLinkSchema = z.object({ link: z.string(), source: sourceSchema });
export type UntrustedLink = z.infer<typeof untrustedLinkSchema>;
