import { isDeepStrictEqual } from 'node:util';
import { calculateJwkThumbprint, importJWK } from 'jose';
import { z } from 'zod';
import type { AuditLog, Change } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { agentPatternsSchema } from '../schema/name.js';
import {
  algorithmOf,
  type KeyInfo,
  type Person,
  type PublicKey,
  purposeSchema,
  secondsSchema,
  signedClaimsSchema,
} from '../schema/signed.js';
import { mustChange, type Query, query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { ZonegateError } from '../util/errors.js';
import { columnsOf, describeKey, type KeyLimits, OWNER } from './key-limits.js';
import type { Verifier } from './verifier.js';

const endorsementSchema = signedClaimsSchema
  .extend({
    exp: secondsSchema,
    enroll: z.string(),
    agents: agentPatternsSchema.optional(),
    purposes: z.array(purposeSchema).min(1).optional(),
  })
  .refine(({ agents, purposes }) => agents || !purposes, '"purposes" needs "agents". For every agent, give ["*"]');

/** Who vouches for a key, and for what. */
interface Endorsement {
  endorser?: string | undefined;
  limits: KeyLimits;
}

export interface RevokeOptions {
  /** Only retire the key. What it has signed and enrolled so far stays in force. */
  keepSigned?: boolean | undefined;
  /** A key that stays, with the keys that lead to it. It is for the successor of a key that was rotated. */
  keep?: string | undefined;
}

type Row = Tables['keys'];

const RECOVERY = 'recovery';

export const allKeys = query((db) => db.selectFrom('keys').selectAll().orderBy('ordinal'));

/** It is a `Conflict` if one more of the key's signatures has been accepted since the key was read. */
function revocation({ id, signatures }: Row, now: number): Change {
  const revoke = query((db) =>
    db.updateTable('keys').set({ revoked_at: now }).where('id', '=', id).where('signatures', '=', signatures),
  );
  return { type: 'key_revoked', fields: { key: id }, writes: [mustChange(revoke)] };
}

function enrollment(
  id: string,
  key: PublicKey,
  name: string,
  { endorser, limits }: Endorsement,
  keys: Row[],
  now: number,
): Change {
  const row: Row = {
    id,
    ordinal: keys.length,
    jwk: JSON.stringify(key),
    name,
    enrolled_at: now,
    enrolled_by: endorser === undefined || endorser === RECOVERY ? null : endorser,
    signatures: 0,
    revoked_at: null,
    ...columnsOf(limits),
  };
  return enrolled(
    row,
    endorser,
    query((db) => db.insertInto('keys').values(row)),
  );
}

function enrolled(row: Row, endorser: string | null | undefined, write: Query): Change {
  const { id, name, owner, agents, purposes, person } = describeKey(row);
  const fields = { key: id, name, endorser, ...(!owner && { agents, purposes, person }) };
  return { type: 'key_enrolled', fields, writes: [write] };
}

function hasLimits(row: Row, limits: KeyLimits): boolean {
  return isDeepStrictEqual(columnsOf(describeKey(row)), columnsOf(limits));
}

async function idOf(key: PublicKey): Promise<string> {
  await importJWK(key, algorithmOf(key)).catch(() => {
    throw new ZonegateError('invalid_request', 'key: it is not a point on its curve');
  });
  return calculateJwkThumbprint(key);
}

/** The users' public keys. */
export class Keyring {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
  ) {}

  async list(): Promise<KeyInfo[]> {
    return (await this.store.all(allKeys)).map(describeKey);
  }

  /**
   * Enrolls a key and gives its id. The first is taken on trust, as an owner's.
   *
   * @param endorsement For any later key: a `zonegate-key+jwt` by an owner's key, whose `enroll` is the new id.
   * With no `agents` in it, the new key is an owner's too.
   */
  async enroll(key: PublicKey, name: string, endorsement?: string): Promise<string> {
    return this.#admit(key, name, async (id, keys) => {
      if (endorsement !== undefined) return this.#verified(id, endorsement);
      if (keys.length === 0) return { limits: OWNER };
      const known = keys.find((other) => other.id === id);
      if (known) return { limits: describeKey(known) };
      throw new ZonegateError('forbidden', 'A key is already enrolled, so a new one needs its signature');
    });
  }

  /** Enrolls a key on nobody's signature, for a user who has lost theirs. The API must never offer this. */
  recover(key: PublicKey, name: string): Promise<string> {
    return this.#admit(key, name, async () => ({ endorser: RECOVERY, limits: OWNER }));
  }

  /**
   * The first of a browser's keys that is this person's or that is new, and the change that enrolls a new one.
   *
   * @param endorser The owner's key that named the provider where they signed in.
   */
  async browserKeyOf(
    person: Person,
    offered: PublicKey[],
    endorser: string,
    now: number,
  ): Promise<{ id: string; changes: Change[] }> {
    const keys = await this.store.all(allKeys);
    for (const key of offered) {
      const id = await idOf(key);
      const known = keys.map(describeKey).find((other) => other.id === id);
      const limits: KeyLimits = { owner: false, agents: [], purposes: ['approvals'], person };
      if (!known) return { id, changes: [enrollment(id, key, 'console', { endorser, limits }, keys, now)] };
      if (!known.revokedAt && known.person?.sub === person.sub && known.person.iss === person.iss)
        return { id, changes: [] };
    }
    throw new ZonegateError('conflict', "keys: each is revoked, or is someone else's. Add a new one");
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
    if (keys.every((key) => !key.owner || key.revoked_at !== null || ending.includes(key))) {
      const next = root.revoked_at === null ? 'Run "zonegate key rotate" first' : 'Name its successor in "keep"';
      throw new ZonegateError('conflict', `That would end the last key of an owner. ${next}`);
    }
    const live = ending.filter(({ revoked_at }) => revoked_at === null);
    return { ids: ending.map((key) => key.id), changes: live.map((key) => revocation(key, now)) };
  }

  /** Makes a key stand as it does in another copy of this store. A key that is revoked here stays so. */
  takeOver(other: Row): Promise<void> {
    return this.audit.record(DEPLOYMENT, async ({ now }) => {
      const keys = await this.store.all(allKeys);
      const known = keys.find(({ id }) => id === other.id);
      if (known?.revoked_at) return undefined;
      if (known && other.revoked_at !== null) return revocation(known, now);
      if (known) {
        const limits = describeKey(other);
        const change = query((db) => db.updateTable('keys').set(columnsOf(limits)).where('id', '=', known.id));
        return hasLimits(known, limits) ? undefined : enrolled(other, other.enrolled_by, change);
      }
      const insert = query((db) => db.insertInto('keys').values({ ...other, ordinal: keys.length }));
      if (other.revoked_at !== null) return { ...revocation(other, now), writes: [insert] };
      return enrolled(other, other.enrolled_by, insert);
    });
  }

  async #admit(
    key: PublicKey,
    name: string,
    endorse: (id: string, keys: Row[]) => Promise<Endorsement>,
  ): Promise<string> {
    const id = await idOf(key);
    await this.audit.record(DEPLOYMENT, async ({ now }) => {
      const keys = await this.store.all(allKeys);
      const known = keys.find((other) => other.id === id);
      if (known?.revoked_at) throw new ZonegateError('conflict', `The key ${id} was revoked, and cannot return`);
      const endorsement = await endorse(id, keys);
      if (!known) return enrollment(id, key, name, endorsement, keys, now);
      if (hasLimits(known, endorsement.limits)) return undefined;
      throw new ZonegateError(
        'conflict',
        `The key ${id} is enrolled with other limits. Revoke it, and enroll a new one`,
      );
    });
    return id;
  }

  async #verified(id: string, endorsement: string): Promise<Endorsement> {
    const {
      iss,
      enroll,
      agents,
      purposes = OWNER.purposes,
    } = await this.verifier.verify(endorsement, 'zonegate-key+jwt', endorsementSchema);
    if (enroll !== id) throw new ZonegateError('invalid_signature', 'The endorsement is for another key');
    return { endorser: iss, limits: agents ? { owner: false, agents, purposes } : OWNER };
  }
}
