import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Change, Place } from '../audit/log.js';
import { ZonegateError } from '../errors.js';
import { storedSource } from '../provenance/source.js';
import { query } from '../store/query.js';
import type { Impact } from './answers.js';
import { insertHolds } from './insert.js';
import { impactOf, recordsFrom, withDerived } from './lineage.js';
import type { MemoryParts } from './parts.js';
import { index, RECORDS_A_TURN, sweep } from './postings.js';
import { AUTHORITY } from './record.js';
import { getRecord, LIVE_STATES, linkedTo, type Row, recordsAmong } from './rows.js';
import { retire } from './signed.js';
import { deleteHolds, deleteStop, FREEZE, insertStop, isStopped } from './stops.js';

/** What revoking a record does, or did. */
export async function impact({ store }: MemoryParts, id: string, agent?: string): Promise<Impact> {
  return impactOf(store, await withDerived(store, (await getRecord(store, id, agent)).agent, [id]));
}

export async function revoke({ store, audit, clock }: MemoryParts, id: string, agent?: string): Promise<Impact> {
  const { agent: owner } = await getRecord(store, id, agent);
  let rows: Row[] = [];
  await audit.record(owner, async ({ now }) => {
    rows = await store.all(recordsAmong({ ids: await withDerived(store, owner, [id]) }));
    return revocationOf(rows, { record: id }, now);
  });
  await sweep(store, rows, clock());
  return impactOf(
    store,
    rows.map((row) => row.id),
  );
}

/** The changes that revoke all that some keys signed for an agent. A search drops the records from its index. */
export async function revocationsBy(
  { store }: MemoryParts,
  keyIds: string[],
  agent: string,
  { now }: Place,
): Promise<Change[]> {
  const signed = await store.all(linkedTo({ kind: 'issuer', values: keyIds, agent }));
  const ids = await withDerived(
    store,
    agent,
    signed.map(({ record }) => record),
  );
  return revocationOf(await store.all(recordsAmong({ ids })), { issuer: keyIds[0] }, now);
}

function revocationOf(found: Row[], cause: object, now: number): Change[] {
  const rows = found.filter(({ state }) => state !== 'revoked');
  if (rows.length === 0) return [];
  const body = JSON.stringify({ records: rows.map(({ id }) => id) });
  return [
    { type: 'record_revoked', fields: { ...cause, count: rows.length }, body, writes: retire(rows, 'revoked', now) },
  ];
}

/** Keeps all that came from a source, or will, out of recall. What the user signed stands on that signature. */
export async function quarantine(
  { store, audit, clock }: MemoryParts,
  agent: string,
  name: string,
  since?: number,
): Promise<Impact> {
  const source = storedSource(name);
  let rows: Row[] = [];
  let records: string[] = [];
  await audit.record(agent, async ({ now }) => {
    const ids = await withDerived(store, agent, await recordsFrom(store, agent, source));
    rows = (await store.all(recordsAmong({ ids }))).filter(({ authority }) => authority < AUTHORITY.signed);
    records = rows.map(({ id }) => id);
    return {
      type: 'source_quarantined',
      fields: { source, count: records.length },
      writes: [insertStop({ agent, source, at: since ?? now }), insertHolds({ records, source, agent })],
    };
  });
  await sweep(store, rows, clock());
  return impactOf(store, records);
}

/** Frees the records a few at a time. The quarantine ends with the last, so a release that is cut short can be repeated. */
export async function release({ store, audit }: MemoryParts, agent: string, name: string): Promise<void> {
  const source = (await isStopped(store, agent, name)) ? name : storedSource(name);
  if (!(await isStopped(store, agent, source)))
    throw new ZonegateError('not_found', `The source "${source}" is not in quarantine`);
  for (let done = false; !done; await nextTurn()) {
    await audit.record(agent, async () => {
      const held = await store.all(
        query((db) =>
          db
            .selectFrom('record_holds')
            .select('record')
            .where('agent', '=', agent)
            .where('source', '=', source)
            .limit(RECORDS_A_TURN),
        ),
      );
      const ids = held.map(({ record }) => record);
      const rows = (await store.all(recordsAmong({ ids }))).filter(({ state }) => LIVE_STATES.includes(state));
      done = ids.length < RECORDS_A_TURN;
      return {
        type: 'source_released',
        fields: { source, count: ids.length, done },
        writes: [deleteHolds({ ids, source }), ...rows.flatMap(index), ...(done ? [deleteStop(agent, source)] : [])],
      };
    });
  }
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
