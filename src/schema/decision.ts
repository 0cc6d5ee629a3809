import { z } from 'zod';
import { sourceSchema } from './event.js';
import { inputSchema } from './policy-input.js';
import { outcomeSchema } from './verdict.js';

export const reasonSchema = z.object({
  code: z.string(),
  decision: z.enum(['ask', 'deny']),
  param: z.string().optional(),
  value: z.string().optional(),
  message: z.string().describe("For the model. It never quotes the source's text"),
  fix: z.string().describe('For the person: what would permit the call'),
  source: sourceSchema.optional().describe('The first untrusted content that held the value'),
  rule: z.literal(true).optional().describe("It comes from the user's own Rego"),
});
export type Reason = z.infer<typeof reasonSchema>;

export const observedSchema = z
  .array(reasonSchema)
  .optional()
  .describe('What observed rules would have refused it for');

const { call, session, targets, grants, approvals, counts, rejected, facts, limits } = inputSchema.shape;

/** What the chain keeps of a decision for good. With the arguments, it is the whole input of the policy. */
const decisionFieldsSchema = z.object({
  ...call.omit({ agent: true, args: true }).partial({ requested: true, carries_text: true }).shape,
  history: session
    .partial({ sources: true })
    .optional()
    .describe('`input.session`. A long list of sources is left out'),
  call: z.string(),
  callHash: z.string().describe('What an approval is bound to'),
  cwd: z.string().optional(),
  traceparent: z.string().optional().describe("From the check's W3C header"),
  decision: outcomeSchema,
  enforced: z.boolean(),
  policy: z.string().describe('The revision that decided'),
  reasons: z.array(reasonSchema),
  observed: observedSchema,
  targets: z.array(
    targets.element.extend({
      source: sourceSchema.optional(),
      rows: z
        .array(z.string())
        .optional()
        .describe("The row that the user's words named, or the rows that they fit equally well"),
      authors: z.array(z.string()).optional().describe('The known people who wrote the text that holds it'),
      unseenSource: sourceSchema.optional().describe('The event that `unseen` names'),
    }),
  ),
  mentions: z
    .array(z.string())
    .optional()
    .describe('The links, hosts and addresses in arguments that could not be parsed'),
  grants,
  approvals,
  counts,
  rejected,
  facts,
  limits,
  spent: z.array(z.string()).describe('The grants and approvals of which this call spent a use'),
  owes: z.array(z.string()).optional().describe("The grants of which a yes at the host's prompt would spend a use"),
  altered: z.boolean().describe('Secrets or long values were left out of args or targets'),
});
export type DecisionFields = z.infer<typeof decisionFieldsSchema>;

export const decisionSchema = z.object({
  id: z.string(),
  agent: z.string(),
  seq: z.int(),
  at: z.iso.datetime(),
  type: z.literal('decision'),
  ...decisionFieldsSchema.shape,
  args: call.shape.args.optional().describe('Without secrets, and cut short'),
  ran: z
    .boolean()
    .optional()
    .describe(
      "It was allowed, only observed, or got a yes at the host's prompt. The record's hash does not cover this",
    ),
  ranLater: z
    .literal(true)
    .optional()
    .describe('In a list: this check was refused, and another check of the same call ran'),
  hash: z.string(),
});
export type Decision = z.infer<typeof decisionSchema>;
