import { z } from 'zod';
import { nameSchema } from './name.js';

/** The `typ` header of each thing that a user signs. One can never pass for another. */
export type SignedType = `zonegate-${'grant' | 'record' | 'bundle' | 'key' | 'action' | 'checkpoint'}+jwt`;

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
  enrolledAt: z.iso.datetime(),
  enrolledBy: z.string().optional(),
  revokedAt: z.iso.datetime().optional(),
});
export type KeyInfo = z.infer<typeof keyInfoSchema>;
