import { z } from 'zod';
import { nameSchema } from './name.js';

const scopeSchema = z.enum(['host', 'role', 'auditor', 'admin']);
export type Scope = z.infer<typeof scopeSchema>;

const tokenFields = z.strictObject({
  scope: scopeSchema,
  agent: nameSchema.optional().describe('An auditor without one sees every agent'),
  role: nameSchema.optional(),
  session: nameSchema.optional(),
  name: nameSchema.optional(),
  expiresAt: z.iso.datetime().optional(),
});

export const tokenRequestSchema = tokenFields
  .refine(
    ({ scope, role, session }) => (scope === 'role' ? role && session : !role && !session),
    'a role and a session go with the scope "role", which needs both',
  )
  .refine(({ scope, agent }) => scope !== 'admin' || !agent, 'an admin token is not bound to an agent');

export const tokenInfoSchema = tokenFields.extend({
  id: z.string(),
  madeBy: z.string().optional().describe('The token that it ends with'),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().optional(),
});

/** Who is calling. */
export type Caller = z.infer<typeof tokenInfoSchema>;
