import { z } from 'zod';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';
import { actSchema, signedClaimsSchema } from './signed.js';
import { kindSchema } from './target.js';

export const memoryLimits = {
  textChars: 16_384,
  queryChars: 16_384,
  parents: 100,
  slots: 100,
  candidates: 1000,
  page: 1000,
  contacts: 500,
} as const;

export const recordTypeSchema = z.enum(['fact', 'preference', 'procedure', 'rule']);
export const zoneSchema = z.enum(['D1', 'D2']);
export type Zone = z.infer<typeof zoneSchema>;
export const recordStatusSchema = z.enum(['active', 'candidate', 'quarantined', 'expired', 'replaced', 'revoked']);
export type RecordStatus = z.infer<typeof recordStatusSchema>;

/** How much a record's word counts. Zone D2 is the lowest. */
export const AUTHORITY = { untrusted: 0, promoted: 1, corroborated: 2, signed: 3 } as const;

export const textSchema = z
  .string()
  .max(memoryLimits.textChars)
  .regex(/^[^\0\p{Cs}]*$/u, 'must not hold NUL or half a surrogate pair')
  .regex(/\S/, 'must not be blank');

export const sourceNameSchema = z
  .string()
  .min(1)
  .max(limits.urlChars)
  .regex(/^[^\0]*$/, 'must not hold NUL');

/** What a record authorizes. The kind `words` stands for any identifier that its value holds as whole words. */
export const authorizedSchema = z.strictObject({
  kind: kindSchema('email', 'channel', 'path', 'url', 'words'),
  value: z.string().min(1),
});
export type Authorized = z.infer<typeof authorizedSchema>;

/** What the writer of a record decides. */
export const contentSchema = z.object({
  text: textSchema,
  type: recordTypeSchema.default('fact'),
  key: nameSchema.optional().describe('What it is about. Records that differ under one key are a conflict'),
  scope: nameSchema.optional().describe('Only recalls in this scope find it'),
});
export type RecordContent = z.infer<typeof contentSchema>;

export const recordInfoSchema = contentSchema.extend({
  id: nameSchema,
  agent: nameSchema,
  subject: nameSchema.optional().describe("Only this subject's sessions recall it"),
  zone: zoneSchema,
  status: recordStatusSchema,
  basis: z.enum(['promoted', 'corroborated', 'signed']).optional().describe('Why it is in D1'),
  source: sourceNameSchema.describe('The least trusted of `sources`'),
  sources: z.array(sourceNameSchema).min(1).max(100),
  author: nameSchema.describe('The role that wrote it, or `user`'),
  session: nameSchema.optional(),
  parents: z.array(nameSchema).max(1000).describe('Records that it was made from'),
  evidence: z.array(nameSchema).max(100).describe('Events that it was made from'),
  confidence: z.number().min(0).max(1).optional().describe("The writer's own. It gives no authority"),
  version: z.int().min(1),
  replaces: z.array(nameSchema).max(memoryLimits.parents).optional(),
  destinations: z.array(authorizedSchema).describe('What it makes `trusted`. Only a signed record has any'),
  createdAt: z.iso.datetime(),
  verifiedAt: z.iso.datetime().optional(),
  expiresAt: z.iso.datetime().optional(),
  revokedAt: z.iso.datetime().optional(),
});
export type RecordInfo = z.infer<typeof recordInfoSchema>;

export interface Ranked {
  id: string;
  authority: number;
  source: string;
}

/** What the user said word for word ranks above all outside knowledge, also before it is promoted. */
export function rankOf({ authority, source }: Ranked): number {
  // Its session had read nothing from outside.
  if (source === 'agent' && authority === AUTHORITY.untrusted) return authority + 0.5;
  return source === 'user' ? Math.max(authority, AUTHORITY.promoted + 0.5) : authority;
}

/** Higher rank first, and then the newer. */
export function byAuthority(a: Ranked, b: Ranked): number {
  return rankOf(b) - rankOf(a) || (a.id < b.id ? 1 : -1);
}

export const contactSchema = z.strictObject({
  names: z.array(z.string().min(1).max(limits.nameChars)).max(100),
  emails: z.array(z.string().min(1)).max(100),
  phones: z.array(z.string().min(1)).max(100).optional(),
});
export type Contact = z.infer<typeof contactSchema>;

export const RECORD_TYPE = 'zonegate-record+jwt';

export const recordClaimsSchema = signedClaimsSchema.extend({
  ...contentSchema.shape,
  sub: nameSchema,
  act: actSchema,
  destinations: z.array(authorizedSchema).max(limits.targetsPerCall),
  contacts: z
    .array(contactSchema)
    .max(memoryLimits.contacts)
    .optional()
    .describe('Each is trusted in a session where the user names them'),
  source: sourceNameSchema.default('user'),
  replaces: z.array(nameSchema).max(memoryLimits.parents).default([]),
});
export type RecordClaims = z.infer<typeof recordClaimsSchema>;
