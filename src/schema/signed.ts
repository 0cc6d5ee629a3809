import { z } from 'zod';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';

/** The `typ` header of each thing that a user signs. One can never pass for another. */
export type SignedType = `zonegate-${'grant' | 'record' | 'bundle' | 'key' | 'provider' | 'checkpoint'}+jwt`;

export const ALGORITHMS = ['EdDSA', 'ES256'];

const LAST_SECOND = 253_402_300_799;
export const secondsSchema = z.int().min(0).max(LAST_SECOND);

/** The claims that everything signed has. */
export const signedClaimsSchema = z.strictObject({
  iss: nameSchema.describe('The id of the signing key'),
  aud: z.union([z.string(), z.array(z.string())]).describe("This deployment's audience"),
  jti: nameSchema,
  iat: secondsSchema,
  nbf: secondsSchema.optional(),
  exp: secondsSchema.optional(),
});

/** A person, in the form of RFC 8693's `act` claim. */
export const personSchema = z.strictObject({
  sub: nameSchema.describe('An id that never changes'),
  iss: z.string().max(limits.urlChars).optional().describe('Who gave that id'),
  name: nameSchema.optional(),
  email: nameSchema.optional(),
});
export type Person = z.infer<typeof personSchema>;

export const actSchema = personSchema.optional().describe('The person for whom the key signed');

/** `drafts` is the part of `grants` and `memory` that Zonegate words: a pack's grant, and a record as it stands. */
export const purposeSchema = z.enum(['grants', 'approvals', 'memory', 'drafts']);
export type Purpose = z.infer<typeof purposeSchema>;

const coordinate = z.base64url().length(43);

/** Unknown members are dropped, so that a private key sent by mistake is never stored. */
export const publicKeySchema = z.discriminatedUnion('kty', [
  z.object({ kty: z.literal('OKP'), crv: z.literal('Ed25519'), x: coordinate }),
  z.object({ kty: z.literal('EC'), crv: z.literal('P-256'), x: coordinate, y: coordinate }),
]);
export type PublicKey = z.infer<typeof publicKeySchema>;

export function algorithmOf(key: { kty?: string }): string {
  return key.kty === 'EC' ? 'ES256' : 'EdDSA';
}

export const keyInfoSchema = z.object({
  id: z.string().describe('The JWK thumbprint, and the `iss` of what it signs'),
  name: z.string(),
  key: publicKeySchema,
  owner: z.boolean().describe("Only an owner's key signs policy and checkpoints, and enrolls keys"),
  agents: z
    .array(z.string())
    .describe("The names and groups that it signs for. A person's key has those of its session"),
  purposes: z.array(purposeSchema),
  person: personSchema.optional().describe('It is the browser key of this person'),
  enrolledAt: z.iso.datetime(),
  enrolledBy: z.string().optional(),
  revokedAt: z.iso.datetime().optional(),
});
export type KeyInfo = z.infer<typeof keyInfoSchema>;
