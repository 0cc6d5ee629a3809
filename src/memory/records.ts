import { sha256 } from '../digest.js';
import { ZonegateError } from '../errors.js';
import type { GateParts } from '../gate/check.js';
import { vouchByRecord, withdrawRecord } from '../provenance/vouches.js';
import type { Verifier } from '../signing/verifier.js';
import { query } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { NO_SYMLINKS } from '../targets/path.js';
import { optionalIso, SECOND, toIso } from '../time.js';
import { RECORD_TYPE, type RecordInfo, recordClaimsSchema } from './claims.js';
import { namesAuthorizedBy } from './destinations.js';

export interface MemoryParts extends GateParts {
  verifier: Verifier;
}

type Row = Tables['records'];

/** The D1 records that the user signed. Where an `agent` is given, no other's are seen. */
export class Memory {
  constructor(private readonly parts: MemoryParts) {}

  async submitSigned(jwt: string, agent?: string): Promise<RecordInfo> {
    const { iss, jti, sub, exp, text, destinations } = await this.parts.verifier.verify(
      jwt,
      RECORD_TYPE,
      recordClaimsSchema,
    );
    if (agent !== undefined && sub !== agent)
      throw new ZonegateError('forbidden', `The record is for the agent "${sub}"`);
    const names = namesAuthorizedBy(destinations, NO_SYMLINKS);
    const id = sha256(`${iss}\n${jti}`).slice(0, 20);
    const expires = exp === undefined ? undefined : exp * SECOND;
    await this.parts.audit.record(sub, async ({ now }) => {
      const known = await this.#find(id);
      if (known?.revoked_at) throw new ZonegateError('conflict', `The record ${id} was revoked. Sign a new one`);
      if (known) return undefined;
      const row = {
        id,
        agent: sub,
        text,
        destinations: JSON.stringify(destinations),
        jwt,
        created_at: now,
        expires_at: expires,
      };
      const writes = [query((db) => db.insertInto('records').values(row)), vouchByRecord(sub, names, id, expires)];
      return { type: 'record_signed', fields: { record: id, issuer: iss }, writes };
    });
    return describe(await this.#get(id));
  }

  async list(agent?: string): Promise<RecordInfo[]> {
    const rows = await this.parts.store.all(
      query((db) =>
        db
          .selectFrom('records')
          .selectAll()
          .where('revoked_at', 'is', null)
          .$if(agent !== undefined, (select) => select.where('agent', '=', agent ?? ''))
          .orderBy('created_at'),
      ),
    );
    return rows.map(describe);
  }

  async revoke(id: string, agent?: string): Promise<void> {
    const row = await this.#get(id, agent);
    const names = namesAuthorizedBy(JSON.parse(row.destinations), NO_SYMLINKS);
    await this.parts.audit.record(row.agent, ({ now }) => ({
      type: 'record_revoked',
      fields: { record: id },
      writes: [
        query((db) => db.updateTable('records').set({ revoked_at: now }).where('id', '=', id)),
        withdrawRecord(row.agent, names, id),
      ],
    }));
  }

  async #find(id: string): Promise<Row | undefined> {
    return (await this.parts.store.all(query((db) => db.selectFrom('records').selectAll().where('id', '=', id))))[0];
  }

  async #get(id: string, agent?: string): Promise<Row> {
    const row = await this.#find(id);
    if (row && (agent === undefined || row.agent === agent)) return row;
    throw new ZonegateError('not_found', `There is no record ${id}`);
  }
}

function describe({ id, agent, text, destinations, created_at, expires_at }: Row): RecordInfo {
  return {
    id,
    agent,
    text,
    destinations: JSON.parse(destinations),
    createdAt: toIso(created_at),
    expiresAt: optionalIso(expires_at),
  };
}
