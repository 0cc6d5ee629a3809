import { ZonegateError } from '../errors.js';
import { query } from '../store/query.js';
import type { Impact } from './answers.js';
import { insertHold } from './insert.js';
import { impactOf, recordsFrom, withDerived } from './lineage.js';
import type { MemoryParts } from './parts.js';
import { index, unindex } from './postings.js';
import { AUTHORITY } from './record.js';
import { getRecord, LIVE_STATES, recordsAmong, selectRecords } from './rows.js';
import { retire } from './signed.js';
import { deleteStop, FREEZE, insertStop, isStopped } from './stops.js';

/** What revoking a record does, or did. */
export async function impact({ store }: MemoryParts, id: string, agent?: string): Promise<Impact> {
  return impactOf(store, await withDerived(store, (await getRecord(store, id, agent)).agent, [id]));
}

export async function revoke(parts: MemoryParts, id: string, agent?: string): Promise<Impact> {
  const row = await getRecord(parts.store, id, agent);
  return impactOf(parts.store, await revokeAll(parts, row.agent, async () => [id], { record: id }));
}

/** Revokes every record that a key signed, for each agent. */
export async function revokeSignedBy(parts: MemoryParts, keyId: string): Promise<void> {
  const signed = query((db) =>
    db.selectFrom('record_links').select(['agent', 'record']).where('kind', '=', 'issuer').where('value', '=', keyId),
  );
  for (const agent of new Set((await parts.store.all(signed)).map((link) => link.agent))) {
    const roots = async () =>
      (await parts.store.all(signed)).flatMap((link) => (link.agent === agent ? link.record : []));
    await revokeAll(parts, agent, roots, { issuer: keyId });
  }
}

async function revokeAll(
  { store, audit }: MemoryParts,
  agent: string,
  roots: () => Promise<string[]>,
  cause: object,
): Promise<string[]> {
  let ids: string[] = [];
  await audit.record(agent, async ({ now }) => {
    ids = await withDerived(store, agent, await roots());
    const rows = (await store.all(recordsAmong({ ids }))).filter(({ state }) => state !== 'revoked');
    if (rows.length === 0) return undefined;
    const body = JSON.stringify({ records: rows.map(({ id }) => id) });
    return {
      type: 'record_revoked',
      fields: { ...cause, count: rows.length },
      body,
      writes: retire(rows, 'revoked', now),
    };
  });
  return ids;
}

/** Keeps all that came from a source, or will, out of recall. What the user signed stands on that signature. */
export async function quarantine({ store, audit }: MemoryParts, agent: string, source: string): Promise<Impact> {
  let held: string[] = [];
  await audit.record(agent, async ({ now }) => {
    const ids = await withDerived(store, agent, await recordsFrom(store, agent, source));
    const rows = (await store.all(recordsAmong({ ids }))).filter(({ authority }) => authority < AUTHORITY.signed);
    held = rows.map(({ id }) => id);
    return {
      type: 'source_quarantined',
      fields: { source, count: held.length },
      writes: [
        insertStop({ agent, source, at: now }),
        ...rows.flatMap((row) => [insertHold({ record: row.id, source, agent }), unindex(row)]),
      ],
    };
  });
  return impactOf(store, held);
}

export function release({ store, audit }: MemoryParts, agent: string, source: string): Promise<void> {
  return audit.record(agent, async () => {
    if (!(await isStopped(store, agent, source))) {
      throw new ZonegateError('not_found', `The source "${source}" is not in quarantine`);
    }
    const freed = await store.all(
      query((db) => {
        const holds = db.selectFrom('record_holds').select('record').where('record_holds.agent', '=', agent);
        return selectRecords(db)
          .where('id', 'in', holds.where('record_holds.source', '=', source))
          .where('id', 'not in', holds.where('record_holds.source', '!=', source));
      }),
    );
    return {
      type: 'source_released',
      fields: { source, count: freed.length },
      writes: [
        deleteStop(agent, source),
        query((db) => db.deleteFrom('record_holds').where('agent', '=', agent).where('source', '=', source)),
        ...freed.filter(({ state }) => LIVE_STATES.includes(state)).flatMap(index),
      ],
    };
  });
}

/** While memory is frozen, no agent writes or promotes. The user can still sign, revoke and import. */
export function setFrozen({ store, audit }: MemoryParts, agent: string, frozen: boolean): Promise<void> {
  return audit.record(agent, async ({ now }) => {
    if (frozen === (await isStopped(store, agent, FREEZE))) return undefined;
    return frozen
      ? { type: 'memory_frozen', fields: {}, writes: [insertStop({ agent, source: FREEZE, at: now })] }
      : { type: 'memory_thawed', fields: {}, writes: [deleteStop(agent, FREEZE)] };
  });
}
