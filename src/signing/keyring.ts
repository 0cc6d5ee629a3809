import { calculateJwkThumbprint, importJWK } from 'jose';
import { z } from 'zod';
import { DEPLOYMENT } from '../audit/chain.js';
import type { AuditLog } from '../audit/log.js';
import { ZonegateError } from '../errors.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { optionalIso, toIso } from '../time.js';
import { algorithmOf, type PublicKey, publicKeySchema, secondsSchema, signedClaimsSchema } from './claims.js';
import type { Verifier } from './verifier.js';

export const keyInfoSchema = z.object({
  id: z.string().describe('The JWK thumbprint, and the `iss` of what it signs'),
  name: z.string(),
  key: publicKeySchema,
  enrolledAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().optional(),
});
export type KeyInfo = z.infer<typeof keyInfoSchema>;

const endorsementSchema = signedClaimsSchema.extend({ exp: secondsSchema, enroll: z.string() });

/** The users' public keys. */
export class Keyring {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
  ) {}

  async list(): Promise<KeyInfo[]> {
    const rows = await this.store.all(query((db) => db.selectFrom('keys').selectAll().orderBy('ordinal')));
    return rows.map(({ id, name, jwk, enrolled_at, revoked_at }) => ({
      id,
      name,
      key: JSON.parse(jwk),
      enrolledAt: toIso(enrolled_at),
      revokedAt: optionalIso(revoked_at),
    }));
  }

  /**
   * Enrolls a key and gives its id. The first is taken on trust.
   *
   * @param endorsement For any later key: a `zonegate-key+jwt` by an enrolled key, whose `enroll` is the new id.
   */
  async enroll(key: PublicKey, name: string, endorsement?: string): Promise<string> {
    return this.#admit(key, name, async (id, isFirst) => (isFirst ? undefined : this.#endorserOf(id, endorsement)));
  }

  /** Enrolls a key on nobody's signature, for a user who has lost theirs. The API must never offer this. */
  recover(key: PublicKey, name: string): Promise<string> {
    return this.#admit(key, name, async () => 'recovery');
  }

  /** Refuses from now on whatever the key signs. What it has signed so far stays in force. */
  retire(id: string, { evenTheLast = false } = {}): Promise<void> {
    return this.audit.record(DEPLOYMENT, async ({ now }) => {
      const keys = await this.list();
      const key = keys.find((other) => other.id === id);
      if (!key) throw new ZonegateError('not_found', `There is no key ${id}`);
      if (key.revokedAt) return undefined;
      if (!evenTheLast && keys.every((other) => other === key || other.revokedAt)) {
        throw new ZonegateError('conflict', 'That is the last key. Run "zonegate key rotate" first');
      }
      const writes = [query((db) => db.updateTable('keys').set({ revoked_at: now }).where('id', '=', id))];
      return { type: 'key_revoked', fields: { key: id }, writes };
    });
  }

  async #admit(
    key: PublicKey,
    name: string,
    endorse: (id: string, isFirst: boolean) => Promise<string | undefined>,
  ): Promise<string> {
    await importJWK(key, algorithmOf(key)).catch(() => {
      throw new ZonegateError('invalid_request', 'key: it is not a point on its curve');
    });
    const id = await calculateJwkThumbprint(key);
    await this.audit.record(DEPLOYMENT, async ({ now }) => {
      const keys = await this.list();
      const known = keys.find((other) => other.id === id);
      if (known?.revokedAt) throw new ZonegateError('conflict', `The key ${id} was revoked, and cannot return`);
      if (known) return undefined;
      const endorser = await endorse(id, keys.length === 0);
      const row = { id, ordinal: keys.length, jwk: JSON.stringify(key), name, enrolled_at: now };
      const writes = [query((db) => db.insertInto('keys').values(row))];
      return { type: 'key_enrolled', fields: { key: id, name, endorser }, writes };
    });
    return id;
  }

  async #endorserOf(id: string, endorsement: string | undefined): Promise<string> {
    if (endorsement === undefined) {
      throw new ZonegateError('forbidden', 'A key is already enrolled, so a new one needs its signature');
    }
    const { iss, enroll } = await this.verifier.verify(endorsement, 'zonegate-key+jwt', endorsementSchema);
    if (enroll !== id) throw new ZonegateError('invalid_signature', 'The endorsement is for another key');
    return iss;
  }
}
