import { calculateJwkThumbprint, exportJWK, generateKeyPair, importJWK, type JWK, SignJWT } from 'jose';
import { algorithmOf, type PublicKey, publicKeySchema, type SignedType } from '../schema/signed.js';
import { type Clock, toSeconds } from '../util/time.js';

/** The user's side of signing. The server never has one. */
export interface Signer {
  keyId: string;
  publicKey: PublicKey;
  /** Adds `iss`, `aud`, `jti` and `iat`, and signs. */
  sign(typ: SignedType, claims: object): Promise<string>;
}

export async function generatePrivateKey(): Promise<JWK> {
  const { privateKey } = await generateKeyPair('EdDSA', { extractable: true });
  return exportJWK(privateKey);
}

export async function signerOf(privateJwk: JWK, audience: string, clock: Clock = Date.now): Promise<Signer> {
  const alg = algorithmOf(privateJwk);
  const key = await importJWK(privateJwk, alg);
  const publicKey = publicKeySchema.parse(privateJwk);
  const keyId = await calculateJwkThumbprint(publicKey);
  return {
    keyId,
    publicKey,
    sign: (typ, claims) =>
      new SignJWT({ iss: keyId, aud: audience, jti: crypto.randomUUID(), iat: toSeconds(clock()), ...claims })
        .setProtectedHeader({ alg, typ })
        .sign(key),
  };
}
