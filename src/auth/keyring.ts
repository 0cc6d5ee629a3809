import { calculateJwkThumbprint, importJWK } from 'jose';
import { z } from 'zod';
import type { AuditLog, Change } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { algorithmOf, type KeyInfo, type PublicKey, secondsSchema, signedClaimsSchema } from '../schema/signed.js';
import { mustChange, query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { ZonegateError } from '../util/errors.js';
import { optionalIso, toIso } from '../util/time.js';
import type { Verifier } from './verifier.js';

const endorsementSchema = signedClaimsSchema.extend({ exp: secondsSchema, enroll: z.string() });

export interface RevokeOptions {
  /** Only retire the key. What it has signed and enrolled so far stays in force. */
  keepSigned?: boolean | undefined;
  /** A key that stays, with the keys that lead to it. It is for the successor of a key that was rotated. */
  keep?: string | undefined;
}

type Row = Tables['keys'];

const RECOVERY = 'recovery';

const allKeys = query((db) => db.selectFrom('keys').selectAll().orderBy('ordinal'));

/** It is a `Conflict` if one more of the key's signatures has been accepted since the key was read. */
function revocation({ id, signatures }: Row, now: number): Change {
  const revoke = query((db) =>
    db.updateTable('keys').set({ revoked_at: now }).where('id', '=', id).where('signatures', '=', signatures),
  );
  return { type: 'key_revoked', fields: { key: id }, writes: [mustChange(revoke)] };
}

/** The users' public keys. */
export class Keyring {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
  ) {}

  async list(): Promise<KeyInfo[]> {
    const rows = await this.store.all(allKeys);
    return rows.map(({ id, name, jwk, enrolled_at, enrolled_by, revoked_at }) => ({
      id,
      name,
      key: JSON.parse(jwk),
      enrolledAt: toIso(enrolled_at),
      enrolledBy: enrolled_by ?? undefined,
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
    return this.#admit(key, name, async () => RECOVERY);
  }

  /** The keys that end with the key `id`, itself first, and the changes that end them. */
  async revocationOf(id: string, options: RevokeOptions, now: number): Promise<{ ids: string[]; changes: Change[] }> {
    const keys = await this.store.all(allKeys);
    const root = keys.find((key) => key.id === id);
    if (!root) throw new ZonegateError('not_found', `There is no key ${id}`);

    const withEnrolled = (key: Row): Row[] => [key, ...enrolledBy(key).flatMap(withEnrolled)];
    const enrolledBy = (key: Row): Row[] => keys.filter(({ enrolled_by }) => enrolled_by === key.id);
    const branches = options.keepSigned ? [] : enrolledBy(root).map(withEnrolled);
    const ending = [root, ...branches.filter((branch) => !branch.some((key) => key.id === options.keep)).flat()];
    if (keys.every((key) => key.revoked_at !== null || ending.includes(key))) {
      const next = root.revoked_at === null ? 'Run "zonegate key rotate" first' : 'Name its successor in "keep"';
      throw new ZonegateError('conflict', `That would end the last key. ${next}`);
    }
    const live = ending.filter(({ revoked_at }) => revoked_at === null);
    return { ids: ending.map((key) => key.id), changes: live.map((key) => revocation(key, now)) };
  }

  /** Makes a key stand as it does in another copy of this store. A key that is revoked here stays so. */
  takeOver(other: Row): Promise<void> {
    return this.audit.record(DEPLOYMENT, async ({ now }) => {
      const keys = await this.store.all(allKeys);
      const known = keys.find(({ id }) => id === other.id);
      if (known) return known.revoked_at === null && other.revoked_at !== null ? revocation(known, now) : undefined;
      const writes = [query((db) => db.insertInto('keys').values({ ...other, ordinal: keys.length }))];
      if (other.revoked_at !== null) return { ...revocation(other, now), writes };
      return { type: 'key_enrolled', fields: { key: other.id, name: other.name, endorser: other.enrolled_by }, writes };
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
      const enrolled_by = endorser === undefined || endorser === RECOVERY ? null : endorser;
      const row = {
        id,
        ordinal: keys.length,
        jwk: JSON.stringify(key),
        name,
        enrolled_at: now,
        enrolled_by,
        signatures: 0,
        revoked_at: null,
      };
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
