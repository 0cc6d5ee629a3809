import { z } from 'zod';
import { effectSchema, targetSchema } from './target.js';
import { verdictSchema } from './verdict.js';

const ruleSchema = z.strictObject({
  kind: z.string(),
  match: z.string().describe('As the grant gives it, in canonical form'),
  from: z.array(z.string()).optional().describe('The origins it accepts besides user and trusted'),
  params: z.array(z.string()).optional().describe('The parameters it is limited to'),
  within: z.string().optional().describe('For a command: the folder that it must run in'),
  effect: z.literal('read').optional().describe('The `effect` of the targets that it is limited to'),
  line: z.string().optional().describe('The `line` of the targets that it is limited to'),
  equals: z.string().optional(),
  prefix: z.string().optional(),
  suffix: z.string().optional(),
  below: z.string().optional(),
  regex: z.string().optional(),
  words: z.array(z.string()).optional(),
  public: z.literal(true).optional(),
});

const flag = z.literal(true).optional();

const tracedTargetSchema = targetSchema.extend({
  origins: z
    .array(z.string())
    .describe('user, trusted, earlier, untrusted, agent, listed, tied, linked, relayed, or your own labels'),
  rules: z.array(z.array(z.int())).describe('The rules that could cover it, as [grant, rule] indexes'),
  vouched_by: z.array(z.int()).optional().describe('Set when its origin user comes only from these counted grants'),
  known: flag.describe('It is no stranger. Set only if it is neither user nor trusted'),
  forbidden: flag.describe("The user's words forbid it"),
  shown_here: flag.describe('Untrusted content showed this very URL or path in this session'),
  on_named_site: flag.describe('It lies below a page that the user named'),
  unseen: z
    .string()
    .optional()
    .describe('For a stranger: the first source that the session read and that it could not see'),
});

/** What the user's rules get as `input`. */
export const inputSchema = z.strictObject({
  call: z.strictObject({
    agent: z.string(),
    session: z.string(),
    role: z.string(),
    tool: z.string(),
    pack: z
      .strictObject({ name: z.string(), tool: z.string() })
      .optional()
      .describe("The pack that has the tool, and the pack's first name for it"),
    effect: effectSchema,
    delegates: z.boolean().describe('The tool hands work to another agent'),
    args: z.record(z.string(), z.unknown()),
    requested: z.boolean().describe('The tool was requested in this session, or needs no request'),
    unpicked: z
      .literal(true)
      .optional()
      .describe("It is not requested, since the user's words do not pick out what it deletes"),
    can_delete: z.literal(true).optional().describe('The tool declares `deletes`, for these arguments or for others'),
    carries_text: z.boolean().describe('An argument holds text that the model chose freely'),
    cwd: z.string().optional().describe('The working folder, as the host gave it'),
    subject: z.string().optional().describe('Whom the session serves'),
    parent_roles: z
      .array(z.array(z.string()))
      .optional()
      .describe('For each parent session: the roles that it acts in'),
  }),
  facts: z.record(z.string(), z.unknown()).optional().describe('What the host knows about its user'),
  limits: z
    .array(
      z.strictObject({
        names_tool: z.boolean(),
        has_uses: z.boolean().describe('It has no use count, or a use is left'),
        rules: z.array(ruleSchema).optional().describe('Each target must match one of these'),
      }),
    )
    .optional()
    .describe('What the host has narrowed this session and its parents to'),
  session: z
    .strictObject({
      tools: z.array(z.string()).describe('The tools that were let run'),
      sources: z.array(z.string()).describe('What was read: tool:NAME, memory, and the first 200 sources of content'),
      private: z.boolean().describe('Some of that was not public'),
      untrusted: z.boolean().describe('Some of that was not the word of the user'),
    })
    .describe('What this session and its parents did before this call'),
  targets: z.array(tracedTargetSchema),
  grants: z
    .array(
      z.strictObject({
        id: z.string(),
        counted: z.boolean().describe('It has a use count'),
        unattended: flag.describe('It needs no request'),
        rules: z.array(ruleSchema),
      }),
    )
    .describe('The live grants that name the tool and could matter, with the rules that could'),
  approvals: z
    .array(z.strictObject({ id: z.string(), untrusted: z.boolean().describe('It lifts untrusted_origin too') }))
    .describe('Live approvals of this exact call'),
  rejected: z.literal(true).optional().describe('The user said no to this exact call in the last day'),
  time: z.strictObject({
    unix: z.int().describe('Seconds since the epoch'),
    hour: z.int().describe('0 to 23, in the configured zone'),
    weekday: z.enum(['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']),
  }),
  counts: z
    .strictObject({ minute: z.int(), hour: z.int(), day: z.int() })
    .describe("This agent's allowed calls of this tool in the last minute, hour and day, before this one"),
});

/** What the base rules get: the part that they read, and what the user's rules made of the whole. */
export const baseInputSchema = inputSchema
  .pick({ targets: true, grants: true, approvals: true, rejected: true, limits: true })
  .extend({
    call: inputSchema.shape.call.pick({
      agent: true,
      role: true,
      effect: true,
      delegates: true,
      requested: true,
      unpicked: true,
      carries_text: true,
      cwd: true,
      parent_roles: true,
    }),
    folded: z.record(z.string(), z.string()).describe('The form in which guards compare each name that is not ASCII'),
    refusals: verdictSchema.shape.reasons,
  });

export function jsonSchemaOf(schema: z.ZodType): string {
  return `${JSON.stringify(z.toJSONSchema(schema, { target: 'draft-7' }), null, 2)}\n`;
}

export type PolicyInput = z.infer<typeof inputSchema>;
export type BaseInput = z.infer<typeof baseInputSchema>;
export type InputRule = z.infer<typeof ruleSchema>;
export type InputTarget = z.infer<typeof tracedTargetSchema>;
