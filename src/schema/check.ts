import { z } from 'zod';
import { isObject, type JsonObject } from '../util/json.js';
import { limits } from '../util/limits.js';
import { observedSchema, reasonSchema } from './decision.js';
import { eventSchema } from './event.js';
import { nameSchema } from './name.js';
import { factsSchema, sessionTermsSchema } from './session.js';
import { outcomeSchema } from './verdict.js';

// Not `z.record`, whose copy would drop a key named `__proto__` and leave its value unchecked.
const argsSchema = z.unknown().refine(isObject, 'must be an object').meta({ type: 'object' }) as z.ZodType<JsonObject>;

export const checkRequestSchema = z.strictObject({
  session: nameSchema,
  tool: nameSchema,
  args: argsSchema,
  events: z.array(eventSchema).max(limits.eventsPerCheck).nullish().describe('Applied before the check'),
  call: nameSchema.nullish().describe("The host's id for this tool call"),
  cwd: z
    .string()
    .max(limits.pathChars)
    .regex(/^\/[^\p{Cc}\p{Cs}]*$/u, 'must be an absolute path')
    .nullish(),
  role: nameSchema.nullish().describe('Defaults to executor'),
  confine: z.boolean().nullish().describe('The host will run a command in the sandbox if the answer says so'),
  ...sessionTermsSchema.shape,
  facts: factsSchema.nullish(),
});

export interface CheckRequest extends z.infer<typeof checkRequestSchema> {
  agent: string;
  /** The id of the caller's token, whose revocation the check's own read looks for. */
  token?: string;
  /** The model itself may be asking, so the request tells nothing about the session. */
  fromModel?: boolean;
  traceparent?: string | undefined;
}

export const answerSchema = z.object({
  id: z.string().describe('The audit record'),
  call: z.string().describe('Report the result under this id'),
  allow: z.boolean().describe('Run the tool only if this is true'),
  decision: outcomeSchema,
  enforced: z.boolean().describe('False for a refusal in observe mode'),
  policy: z.string().describe('The revision that decided'),
  reasons: z.array(reasonSchema),
  observed: observedSchema,
  confined: z.boolean().optional().describe('With `confine`: run it in the sandbox, or else outside'),
  hosts: z.array(z.string()).optional().describe('If confined: each `host:port` that this decision has judged'),
  whole_path: z
    .boolean()
    .optional()
    .describe("If outside: it is known to run the project's code, and so keeps the project's folders on its PATH"),
});
export type Answer = z.infer<typeof answerSchema>;
