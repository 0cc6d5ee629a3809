import { z } from 'zod';
import { Agents, isGroup } from '../util/agents.js';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';
import { actSchema, secondsSchema, signedClaimsSchema } from './signed.js';
import { kindSchema } from './target.js';

export const GRANT_TYPE = 'zonegate-grant+jwt';

export const ruleSchema = z.strictObject({
  kind: kindSchema('email', 'channel', 'path', 'url', 'link', 'command'),
  match: z.union([z.string().min(1), z.int().transform(String)], 'give the value or pattern as a string'),
  params: z.array(z.string().min(1)).min(1, 'an empty list could never match: leave it out').optional(),
  from: z.array(z.string().regex(/^[a-z][\w-]*$/, 'an origin is a lower-case word')).optional(),
  within: z.string().min(1).optional().describe('For a command: the folder that it must run in'),
  effect: z.literal('read').optional().describe('It applies only to what is read, and to commands that only read'),
  line: z.string().min(1).optional().describe('It applies only within this very command line'),
});
export type Rule = z.infer<typeof ruleSchema>;

/** What a grant permits. */
export const termsSchema = z.strictObject({
  tools: z.array(nameSchema).min(1, 'name at least one tool').max(limits.rulesPerGrant),
  allow: z.array(ruleSchema).max(limits.rulesPerGrant).default([]),
  session: nameSchema.optional(),
  uses: z.int().positive().optional(),
  unattended: z.boolean().optional().describe('Its tools need no request from the user'),
});
export type Terms = z.infer<typeof termsSchema>;

export const packOfferSchema = z.object({ name: z.string(), about: z.string(), terms: termsSchema });
export type PackOffer = z.infer<typeof packOfferSchema>;

const approvesSchema = z.strictObject({
  call: z.string().length(64).describe("The decision's callHash"),
  decision: nameSchema.describe("The decision's id"),
  untrusted: z.boolean().describe('The user saw the source, and lifts untrusted_origin too'),
  follows: z.int().optional().describe('The earlier answer about this call that the user saw, and overrules'),
});

const namesSchema = z
  .array(z.strictObject({ kind: z.string(), value: z.string() }))
  .max(limits.targetsPerScript)
  .describe('In its session, these count as named by the user, and its tool as requested');

export const grantClaimsSchema = z
  .strictObject({
    ...signedClaimsSchema.shape,
    ...termsSchema.shape,
    sub: nameSchema.describe('The agent, or a group such as `ann/*`'),
    act: actSchema,
    exp: secondsSchema,
    approves: approvesSchema.optional().describe('Makes this grant an approval of one exact call'),
    names: namesSchema.optional(),
    remembers: nameSchema.optional().describe('The decision that it was drafted from. Its rules must stand as signed'),
  })
  .refine(({ approves, uses, allow }) => !approves || (uses === 1 && allow.length === 0), {
    error: 'an approval has "uses": 1 and no rules',
  })
  .refine(({ names, session, tools, uses }) => !names || (session && tools.length === 1 && !uses), {
    error: '"names" needs a session, one tool and no "uses"',
  });
export type GrantClaims = z.infer<typeof grantClaimsSchema>;

/** Whether `sub` is a group. The answer to a call is for that call's agent alone, whatever its name. */
export function isForGroup({ sub, approves, remembers }: Pick<GrantClaims, 'sub' | 'approves' | 'remembers'>): boolean {
  return isGroup(sub) && !approves && !remembers;
}

export function agentsOfGrant(claims: GrantClaims): Agents {
  return isForGroup(claims) ? Agents.matching([claims.sub]) : Agents.only(claims.sub);
}

export const grantInfoSchema = z.object({
  id: z.string(),
  agent: z.string(),
  group: z.literal(true).optional().describe('`agent` is a group, whose agents share the uses'),
  issuer: z.string(),
  act: actSchema,
  status: z.enum(['live', 'spent', 'expired', 'revoked']),
  ...termsSchema.shape,
  names: namesSchema.optional(),
  spent: z.int(),
  issuedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  approves: approvesSchema.optional(),
});
export type GrantInfo = z.infer<typeof grantInfoSchema>;

export function agentsOfGrantInfo({ agent, group }: GrantInfo): Agents {
  return group ? Agents.matching([agent]) : Agents.only(agent);
}
