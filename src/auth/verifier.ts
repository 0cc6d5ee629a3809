import { decodeJwt, errors, importJWK, type JWTPayload, jwtVerify } from 'jose';
import type { z } from 'zod';
import { ALGORITHMS, algorithmOf, type KeyInfo, type SignedType } from '../schema/signed.js';
import type { Caller } from '../schema/token.js';
import { mustChange, type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { parseOrThrow, ZonegateError } from '../util/errors.js';
import type { Clock } from '../util/time.js';
import { type Drafts, describeKey, overreachOf } from './key-limits.js';

const liveKey = statement((db, p: { id: string }) =>
  db.selectFrom('keys').selectAll().where('id', '=', p.id).where('revoked_at', 'is', null),
);

const countSignature = statement((db, p: { id: string }) =>
  db
    .updateTable('keys')
    .set((key) => ({ signatures: key('signatures', '+', 1) }))
    .where('id', '=', p.id)
    .where('revoked_at', 'is', null),
);

/** The one check of everything that users sign. */
export class Verifier {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    readonly audience: string,
    private readonly drafts: Drafts,
  ) {}

  /** The same check, of what is signed for another audience. */
  forAudience(audience: string): Verifier {
    return new Verifier(this.store, this.clock, audience, this.drafts);
  }

  /**
   * The claims of `jwt`, if an enrolled key signed it as a `typ` for this deployment, that key may sign such a thing,
   * and it has not expired.
   *
   * @param caller Who hands it in. A person's key counts only with their session, whose word on `act` then stands.
   */
  async verify<Claims>(jwt: string, typ: SignedType, schema: z.ZodType<Claims>, caller?: Caller): Promise<Claims> {
    const { key, payload } = await this.#signedClaims(jwt.trim(), typ).catch((error: unknown) => {
      throw error instanceof errors.JOSEError ? refusal(this.#explain(error, typ)) : error;
    });
    const claims = parseOrThrow(schema, payload, typ === 'zonegate-grant+jwt' ? 'invalid_grant' : 'invalid_request');
    const overreach = await overreachOf({ key, typ, claims, caller }, this.drafts);
    if (overreach) throw new ZonegateError('forbidden', `The key ${key.id} ${overreach}`);
    return key.person ? { ...claims, act: caller?.person } : claims;
  }

  /** The write that must go with whatever a verified signature brings about. It fails once the key is revoked. */
  async acceptSignature(keyId: string): Promise<Query> {
    if ((await this.store.all(liveKey({ id: keyId }))).length === 0) throw refusal('its key was revoked');
    return mustChange(countSignature({ id: keyId }));
  }

  async #signedClaims(jwt: string, typ: SignedType): Promise<{ key: KeyInfo; payload: JWTPayload }> {
    const { iss } = decodeJwt(jwt);
    const [enrolled] = /^[\w-]{43}$/.test(String(iss)) ? await this.store.all(liveKey({ id: String(iss) })) : [];
    if (!enrolled) throw refusal('its "iss" is not an enrolled key');
    const key = describeKey(enrolled);
    const jwk = key.key;
    const { payload } = await jwtVerify(jwt, await importJWK(jwk, algorithmOf(jwk)), {
      typ,
      algorithms: ALGORITHMS.filter((algorithm) => algorithm === algorithmOf(jwk)),
      audience: this.audience,
      currentDate: new Date(this.clock()),
    });
    return { key, payload };
  }

  #explain(error: errors.JOSEError, typ: SignedType): string {
    if (error instanceof errors.JWTExpired) return 'it has expired';
    if (error instanceof errors.JWSSignatureVerificationFailed) return 'it was altered, or signed by another key';
    if (error instanceof errors.JOSEAlgNotAllowed) return "it is not signed with its key's algorithm";
    if (!(error instanceof errors.JWTClaimValidationFailed)) return error.message;
    if (error.claim === 'typ') return `its "typ" is not ${typ}`;
    return error.claim === 'aud' ? `its "aud" is not ${this.audience}` : error.message;
  }
}

function refusal(why: string): ZonegateError {
  return new ZonegateError('invalid_signature', `The signed token is refused: ${why}`);
}
