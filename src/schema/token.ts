import { z } from 'zod';
import { agentPatternsSchema, nameSchema } from './name.js';
import { personSchema } from './signed.js';

const scopeSchema = z.enum(['host', 'role', 'auditor', 'approver', 'admin']);
export type Scope = z.infer<typeof scopeSchema>;

const tokenFields = z.strictObject({
  scope: scopeSchema,
  agent: nameSchema.optional().describe('Its one agent'),
  agents: agentPatternsSchema.optional().describe('For an auditor or approver: names and groups, in place of `agent`'),
  role: nameSchema.optional(),
  session: nameSchema.optional(),
  name: nameSchema.optional(),
  expiresAt: z.iso.datetime().optional(),
});

export const tokenRequestSchema = tokenFields
  .extend({ subject: nameSchema.optional().describe('For a role token: binds its session to this subject') })
  .refine(({ scope, subject }) => scope === 'role' || !subject, 'only a role token has a subject')
  .refine(
    ({ scope, role, session }) => (scope === 'role' ? role && session : !role && !session),
    'a role and a session go with the scope "role", which needs both',
  )
  .refine(({ scope, agent }) => scope !== 'admin' || !agent, 'an admin token is not bound to an agent')
  .refine(
    ({ scope, agent, agents }) => !agents || (!agent && (scope === 'auditor' || scope === 'approver')),
    'only an auditor or an approver can have "agents", and then no "agent"',
  )
  .refine(
    ({ scope, agent, agents }) => scope !== 'approver' || agent || agents,
    'an approver needs "agent" or "agents"',
  )
  .refine(
    ({ scope, agent }) => scope === 'role' || !agent?.includes('*'),
    'an agent\'s name cannot hold "*", which stands for a group',
  );

export const tokenInfoSchema = tokenFields.extend({
  id: z.string(),
  person: personSchema.optional().describe('Who signed in to the console'),
  key: z.string().optional().describe('The id of their browser key'),
  madeBy: z.string().optional().describe('The token that it ends with'),
  held: z
    .object({ from: z.iso.datetime(), with: z.string() })
    .optional()
    .describe('For a token from 0.1.0: it is refused from the end of one that could have made it, until it is kept'),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().optional(),
});

/** Who is calling. */
export type Caller = z.infer<typeof tokenInfoSchema>;
