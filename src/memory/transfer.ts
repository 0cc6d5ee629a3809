import { ZonegateError } from '../errors.js';
import { type Query, query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { FOREVER } from '../time.js';
import type { Entry, Restored } from './answers.js';
import { RECORD_TYPE, recordClaimsSchema } from './claims.js';
import { NOTE_SOURCE } from './exposure.js';
import { insertRecord, type Links, nextSerial, rowOf } from './insert.js';
import type { MemoryParts } from './parts.js';
import { describeRecall, logRecall } from './recall-log.js';
import { AUTHORITY, type RecordInfo } from './record.js';
import { quarantine, setFrozen } from './repair.js';
import {
  type Detail,
  describe,
  detailOf,
  LIVE_STATES,
  linkedTo,
  type Row,
  recordsAmong,
  selectRecords,
} from './rows.js';
import { authorize, linksOfSignature, signedFields } from './signed.js';
import { holdsOn, listStops } from './stops.js';

const PAGE = 500;

type RecordEntry = Extract<Entry, { record: unknown }>;

/** All of an agent's memory, oldest first: records in every state, recalls, and then quarantines and a freeze. */
export async function* exportAll({ store, clock }: MemoryParts, agent: string): AsyncGenerator<Entry> {
  const records = (last?: Row) =>
    query((db) =>
      selectRecords(db)
        .where('agent', '=', agent)
        .where('serial', '>', last?.serial ?? 0)
        .orderBy('serial')
        .limit(PAGE),
    );
  for await (const row of pagesOf(store, records)) {
    // Quarantine and expiry are worked out again from the other entries.
    yield { record: { ...describe(row, clock()), status: row.state as RecordInfo['status'] }, jwt: detailOf(row).jwt };
  }
  const recalls = (last?: { id: string; session: string }) =>
    query((db) =>
      db
        .selectFrom('recalls')
        .selectAll()
        .where('agent', '=', agent)
        .where(({ eb, refTuple, tuple }) =>
          eb(refTuple('session', 'id'), '>', tuple(last?.session ?? '', last?.id ?? '')),
        )
        .orderBy('session')
        .orderBy('id')
        .limit(PAGE),
    );
  for await (const row of pagesOf(store, recalls))
    yield { recall: describeRecall(row as Parameters<typeof describeRecall>[0]) };
  for (const stop of await listStops(store, agent)) yield { stop };
}

async function* pagesOf<Item>(store: Store, after: (last?: NoInfer<Item>) => Query<Item>): AsyncGenerator<Item> {
  for (let page = await store.all(after()); page.length > 0; page = await store.all(after(page.at(-1)))) yield* page;
}

/**
 * Takes entries of an export into an agent's memory. What is here already is left as it is, so nothing revoked comes
 * back. A file is no evidence: a signature must verify again, and a promotion is kept only on request.
 */
export async function restore(
  parts: MemoryParts,
  agent: string,
  entries: Entry[],
  keepPromoted: boolean,
): Promise<Restored> {
  const { store, audit, events } = parts;
  const records = entries.filter((entry) => 'record' in entry);
  const recalls = entries.flatMap((entry) => ('recall' in entry ? entry.recall : []));
  let added: Row[] = [];
  let imported = 0;
  await audit.record(agent, async () => {
    const [rows, logged] = await store.read([
      recordsAmong({ ids: records.flatMap(({ record }) => [record.id, ...record.parents]) }),
      query((db, { each }) =>
        db
          .selectFrom('recalls')
          .select('id')
          .where(
            'id',
            'in',
            db
              .selectFrom(
                each(
                  recalls.map(({ id }) => id),
                  'text',
                ).as('wanted'),
              )
              .select('value'),
          ),
      ),
    ]);
    const known = new Map(rows.map((row) => [row.id, row]));
    const serial = await nextSerial(store, agent);
    const writes: Query[] = [];
    added = [];
    for (const entry of records) {
      const owner = known.get(entry.record.id)?.agent;
      if (owner !== undefined && owner !== agent) {
        throw new ZonegateError('conflict', `The record ${entry.record.id} belongs to another agent of this store`);
      }
      const restored = owner
        ? undefined
        : await restoredRow(parts, entry, { agent, serial: serial + added.length }, keepPromoted);
      if (!restored) continue;
      const { links } = restored;
      const isOrphan = entry.record.parents.some((id) => known.get(id)?.state === 'revoked');
      const row = isOrphan ? { ...restored.row, state: 'revoked' } : restored.row;
      const isSigned = row.authority === AUTHORITY.signed;
      const holds = isSigned ? [] : await holdsOn(store, agent, entry.record.sources, entry.record.parents);
      writes.push(
        ...insertRecord(row, links, holds),
        ...(isSigned && LIVE_STATES.includes(row.state) ? [authorize(row)] : []),
      );
      known.set(row.id, row);
      added.push(row);
    }
    const news = new Map(recalls.map((recall) => [recall.id, recall]));
    for (const { id } of logged) news.delete(id);
    for (const recall of news.values()) writes.push(...logRecall({ ...recall, agent }));
    imported = added.length + news.size;
    const body = JSON.stringify({ records: added.map(({ id }) => id) });
    return imported > 0
      ? { type: 'memory_imported', fields: { count: imported, keepPromoted }, body, writes }
      : undefined;
  });
  for (const row of added.filter(({ authority, source }) => authority < AUTHORITY.signed && source !== 'user')) {
    await events.report(
      { agent, session: 'import' },
      { type: 'content', source: NOTE_SOURCE + row.id, text: row.text },
    );
  }
  const stops = entries.flatMap((entry) => ('stop' in entry ? entry.stop : []));
  for (const { source } of stops) await (source ? quarantine(parts, agent, source) : setFrozen(parts, agent, true));

  const wasD1 = new Set(records.flatMap(({ record }) => (record.zone === 'D1' ? record.id : [])));
  const demoted = added.filter((row) => row.state === 'candidate' && wasD1.has(row.id)).map(({ id }) => id);
  return { imported: imported + stops.length, skipped: entries.length - imported - stops.length, demoted };
}

async function restoredRow(
  { store, verifier }: MemoryParts,
  { record, jwt }: RecordEntry,
  place: Pick<Row, 'agent' | 'serial'>,
  keepPromoted: boolean,
): Promise<{ row: Row; links: Links } | undefined> {
  const { id, status, basis, author, session, parents, evidence, confidence, version, replaces } = record;
  const timeOf = (iso?: string): number | null => (iso === undefined ? null : Date.parse(iso));
  const hasEnded = status === 'revoked' || status === 'replaced';
  const state = hasEnded || status === 'candidate' ? status : 'active';
  const fields = {
    ...place,
    id,
    state,
    created_at: Date.parse(record.createdAt),
    revoked_at: timeOf(record.revokedAt),
  };
  const detail: Detail = {
    sources: record.sources,
    author,
    session,
    parents,
    evidence,
    confidence,
    version,
    replaces,
    destinations: [],
  };
  const verified_at = timeOf(record.verifiedAt);

  const claims = jwt && (await verifier.verify(jwt, RECORD_TYPE, recordClaimsSchema).catch(ifRefused));
  if (claims && claims.sub === place.agent) {
    const links = linksOfSignature(claims);
    if ((await store.all(linkedTo({ kind: 'signature', values: links.signature, agent: place.agent }))).length > 0)
      return undefined;
    const signed = { ...detail, sources: [claims.source], destinations: claims.destinations, jwt };
    return { row: rowOf(claims, signed, { ...fields, ...signedFields(claims), verified_at }), links };
  }

  const kept =
    keepPromoted && basis !== undefined && basis !== 'signed'
      ? { authority: AUTHORITY[basis], verified_at }
      : undefined;
  const demoted = record.zone === 'D1' && !kept && !hasEnded ? { state: 'candidate' } : undefined;
  if (!keepPromoted) detail.sources = detail.sources.map((source) => (source === 'user' ? 'import:user' : source));
  const row = rowOf(record, detail, {
    ...fields,
    expires_at: timeOf(record.expiresAt) ?? FOREVER,
    ...kept,
    ...demoted,
  });
  return { row, links: parents.length > 0 && session ? { session: [session] } : {} };
}

function ifRefused(error: unknown): undefined {
  if (error instanceof ZonegateError && error.code.startsWith('invalid_')) return undefined;
  throw error;
}
