import { noteWrites } from '../origins/content.js';
import type { ExportEntry, Restored } from '../schema/memory-answers.js';
import { AUTHORITY, RECORD_TYPE, recordClaimsSchema } from '../schema/memory-record.js';
import type { Query } from '../store/query.js';
import { ZonegateError } from '../util/errors.js';
import { FOREVER } from '../util/time.js';
import { withoutErased } from './erased.js';
import { NOTE_SOURCE } from './exposure.js';
import { insertRecord, type Links, nextSerial, rowOf } from './insert.js';
import type { MemoryParts } from './parts.js';
import { logRecall, recallsAmong } from './recall-log.js';
import { quarantine, setFrozen } from './repair.js';
import { type Detail, LIVE_STATES, linkedTo, type RecordRow, recordsAmong } from './rows.js';
import { linksOfSignature, signedFields, trustDestinations } from './signed.js';
import { FREEZE, holdsOn, isSuspended } from './suspensions.js';

type RecordEntry = Extract<ExportEntry, { record: unknown }>;

/**
 * Takes entries of an export into an agent's memory. What is here already is left as it is, so nothing revoked or erased
 * comes back. A file is no evidence: a signature must verify again, and a promotion is kept only on request.
 */
export async function importEntries(
  parts: MemoryParts,
  agent: string,
  entries: ExportEntry[],
  keepPromoted = false,
): Promise<Restored> {
  const { store, audit } = parts;
  const kept = await withoutErased(store, agent, entries);
  const records = kept.filter((entry) => 'record' in entry);
  const recalls = kept.flatMap((entry) => ('recall' in entry ? entry.recall : []));
  const suspensions = entries.flatMap((entry) => ('stop' in entry ? entry.stop : []));
  let added: RecordRow[] = [];
  let imported = 0;
  await audit.record(agent, async ({ now }) => {
    const { rows, writes } = await newRecordsOf(parts, agent, records, keepPromoted);
    const news = new Map(recalls.map((recall) => [recall.id, recall]));
    for (const { id } of await store.all(recallsAmong({ ids: [...news.keys()] }))) news.delete(id);
    for (const recall of news.values()) writes.push(...logRecall({ ...recall, agent }));
    for (const { id, text, authority, source, subject } of rows) {
      if (authority === AUTHORITY.signed || source === 'user') continue;
      writes.push(...(await noteWrites({ agent, session: 'import', subject }, NOTE_SOURCE + id, text, now)));
    }
    added = rows;
    imported = rows.length + news.size;
    if (imported === 0) return undefined;
    const body = JSON.stringify({ records: rows.map(({ id }) => id) });
    return { type: 'memory_imported', fields: { count: imported, keepPromoted }, body, writes };
  });
  for (const { source, at } of suspensions) {
    if (!(await isSuspended(store, agent, source ?? FREEZE))) imported++;
    await (source ? quarantine(parts, agent, source, Date.parse(at)) : setFrozen(parts, agent, true));
  }

  const wasD1 = new Set(records.flatMap(({ record }) => (record.zone === 'D1' ? record.id : [])));
  const demoted = added.filter((row) => row.state === 'candidate' && wasD1.has(row.id)).map(({ id }) => id);
  return { imported, skipped: entries.length - imported, demoted };
}

async function newRecordsOf(
  parts: MemoryParts,
  agent: string,
  entries: RecordEntry[],
  keepPromoted: boolean,
): Promise<{ rows: RecordRow[]; writes: Query[] }> {
  const { store } = parts;
  const stored = await store.all(
    recordsAmong({ ids: entries.flatMap(({ record }) => [record.id, ...record.parents]) }),
  );
  const known = new Map(stored.map((row) => [row.id, row]));
  const signatures = new Set<string>();
  const serial = await nextSerial(store, agent);
  const rows: RecordRow[] = [];
  const writes: Query[] = [];
  for (const entry of entries) {
    const { id, sources, parents } = entry.record;
    const owner = known.get(id)?.agent;
    if (owner === agent) continue;
    if (owner) throw new ZonegateError('conflict', `The record ${id} belongs to another agent of this store`);
    const { row: given, links } = await restoredRow(
      parts,
      entry,
      { agent, serial: serial + rows.length },
      keepPromoted,
    );
    const isOrphan = parents.some((parent) => known.get(parent)?.state === 'revoked');
    const row = isOrphan ? { ...given, state: 'revoked' } : given;
    const [signature] = links.signature ?? [];
    if (signature === undefined)
      writes.push(...insertRecord(row, links, await holdsOn(store, agent, sources, parents)));
    else {
      const posted = await store.all(linkedTo({ kind: 'signature', values: [signature], agent }));
      if (posted.length > 0 || signatures.has(signature)) continue;
      signatures.add(signature);
      writes.push(await parts.verifier.acceptSignature(links.issuer?.[0] ?? ''));
      writes.push(...insertRecord(row, links), ...(LIVE_STATES.includes(row.state) ? trustDestinations(row) : []));
    }
    known.set(id, row);
    rows.push(row);
  }
  return { rows, writes };
}

async function restoredRow(
  { verifier }: MemoryParts,
  { record, jwt }: RecordEntry,
  place: Pick<RecordRow, 'agent' | 'serial'>,
  keepPromoted: boolean,
): Promise<{ row: RecordRow; links: Links }> {
  const { id, status, basis, author, session, parents, evidence, confidence, version, replaces } = record;
  const timeOf = (iso?: string): number | null => (iso === undefined ? null : Date.parse(iso));
  const hasEnded = status === 'revoked' || status === 'replaced';
  const state = hasEnded || status === 'candidate' ? status : 'active';
  const fields = {
    ...place,
    subject: record.subject ?? '',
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
  if (error instanceof ZonegateError && (error.code.startsWith('invalid_') || error.code === 'forbidden'))
    return undefined;
  throw error;
}
