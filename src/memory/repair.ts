import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ChainPlace, Change } from '../log/audit-log.js';
import { storedSource } from '../origins/source.js';
import type { Impact, Revocation } from '../schema/memory-answers.js';
import { AUTHORITY, byAuthority } from '../schema/memory-record.js';
import { query } from '../store/query.js';
import { Agents } from '../util/agents.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { insertHolds } from './insert.js';
import { impactOf, recordsFrom, withDerived } from './lineage.js';
import type { MemoryParts } from './parts.js';
import { indexRecord, RECORDS_A_TURN, unindexEnded } from './postings.js';
import { describeRecord, getRecord, LIVE_STATES, linkedTo, type RecordRow, recordsAmong, statusOf } from './rows.js';
import { retireRecords } from './signed.js';
import {
  deleteHolds,
  deleteSuspension,
  FREEZE,
  insertSuspension,
  isSuspended,
  listSuspensions,
} from './suspensions.js';

const RECORDS_PREVIEWED = 20;

/** What revoking a record does, or did. */
export async function impactOfRecord({ store }: MemoryParts, id: string, agents: Agents): Promise<Impact> {
  return impactOf(store, await withDerived(store, (await getRecord(store, id, agents)).agent, [id]));
}

/** What revoking a record would end, for a person to read first. */
export async function previewRevocation(
  { store, clock }: MemoryParts,
  id: string,
  agents: Agents,
): Promise<Revocation> {
  const root = await getRecord(store, id, agents);
  const ids = await withDerived(store, root.agent, [id]);
  const rows = (await store.all(recordsAmong({ ids }))).filter(({ state }) => state !== 'revoked').sort(byAuthority);
  return {
    status: statusOf(root, clock()),
    count: rows.length,
    signed: rows.filter(({ authority }) => authority === AUTHORITY.signed).length,
    records: rows.slice(0, RECORDS_PREVIEWED).map((row) => describeRecord(row, clock())),
    sessions: (await impactOf(store, ids)).sessions.length,
    digest: digestOf(rows),
  };
}

function digestOf(rows: RecordRow[]): string {
  const ending = rows.filter(({ state }) => state !== 'revoked');
  return sha256(
    ending
      .map(({ id, authority, state }) => `${id} ${authority} ${state}`)
      .sort()
      .join(),
  );
}

/** @param expected The digest of a preview. */
export async function revokeRecord(
  { store, audit, clock }: MemoryParts,
  id: string,
  agents: Agents,
  expected?: string,
): Promise<Impact> {
  const { agent: owner } = await getRecord(store, id, agents);
  let rows: RecordRow[] = [];
  await audit.record(owner, async ({ now }) => {
    rows = await store.all(recordsAmong({ ids: await withDerived(store, owner, [id]) }));
    if (expected !== undefined && expected !== digestOf(rows))
      throw new ZonegateError('conflict', 'What this would revoke has changed since it was shown. Nothing was revoked');
    return revocationOf(rows, { record: id }, now);
  });
  await unindexEnded(store, rows, clock());
  return impactOf(
    store,
    rows.map((row) => row.id),
  );
}

/** The changes that revoke all that some keys signed for an agent. A search drops the records from its index. */
export async function recordRevocationsBy(
  { store }: MemoryParts,
  keyIds: string[],
  agent: string,
  { now }: ChainPlace,
): Promise<Change[]> {
  const signed = await store.all(linkedTo({ kind: 'issuer', values: keyIds, agent }));
  const ids = await withDerived(
    store,
    agent,
    signed.map(({ record }) => record),
  );
  return revocationOf(await store.all(recordsAmong({ ids })), { issuer: keyIds[0] }, now);
}

function revocationOf(found: RecordRow[], cause: object, now: number): Change[] {
  const rows = found.filter(({ state }) => state !== 'revoked');
  if (rows.length === 0) return [];
  const body = JSON.stringify({ records: rows.map(({ id }) => id) });
  return [
    {
      type: 'record_revoked',
      fields: { ...cause, count: rows.length },
      body,
      writes: retireRecords(rows, 'revoked', now),
    },
  ];
}

/** Keeps all that came from a source, or will, out of recall. Records that the user signed stay. */
export async function quarantine(
  { store, audit, clock }: MemoryParts,
  agent: string,
  name: string,
  since?: number,
): Promise<Impact> {
  const source = storedSource(name);
  let rows: RecordRow[] = [];
  let records: string[] = [];
  await audit.record(agent, async ({ now }) => {
    const ids = await withDerived(store, agent, await recordsFrom(store, agent, source));
    rows = (await store.all(recordsAmong({ ids }))).filter(({ authority }) => authority < AUTHORITY.signed);
    records = rows.map(({ id }) => id);
    return {
      type: 'source_quarantined',
      fields: { source, count: records.length },
      writes: [
        insertSuspension({ agent, source, at: since ?? now }),
        insertHolds(records.map((record) => ({ record, source, agent }))),
      ],
    };
  });
  await unindexEnded(store, rows, clock());
  return impactOf(store, records);
}

/** Frees the records a few at a time. The quarantine ends with the last, so a release that is cut short can be repeated. */
export async function release(parts: MemoryParts, agent: string, name: string): Promise<void> {
  const stopped = (await listSuspensions(parts.store, Agents.only(agent))).flatMap(({ source }) => source ?? []);
  const sources = stopped.filter((source) => storedSource(source) === storedSource(name));
  if (sources.length === 0) throw new ZonegateError('not_found', `The source "${name}" is not in quarantine`);
  for (const source of sources) await releaseStored(parts, agent, source);
}

async function releaseStored({ store, audit }: MemoryParts, agent: string, source: string): Promise<void> {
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
        writes: [
          deleteHolds({ ids, source }),
          ...rows.map(indexRecord),
          ...(done ? [deleteSuspension({ agent, source })] : []),
        ],
      };
    });
  }
}

/** While memory is frozen, no agent writes or promotes. The user can still sign, revoke and import. */
export function setFrozen({ store, audit }: MemoryParts, agent: string, frozen: boolean): Promise<void> {
  return audit.record(agent, async ({ now }) => {
    if (frozen === (await isSuspended(store, agent, FREEZE))) return undefined;
    return frozen
      ? { type: 'memory_frozen', fields: {}, writes: [insertSuspension({ agent, source: FREEZE, at: now })] }
      : { type: 'memory_thawed', fields: {}, writes: [deleteSuspension({ agent, source: FREEZE })] };
  });
}
