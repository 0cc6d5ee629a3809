import { noteWrites } from '../origins/content.js';
import { AUTHORITY, type RecordInfo } from '../schema/memory-record.js';
import type { Actor, Note } from '../schema/memory-requests.js';
import { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { newId } from '../util/ids.js';
import { FOREVER } from '../util/time.js';
import { exposureOf, NOTE_SOURCE } from './exposure.js';
import { insertRecord, nextSerial, rowOf } from './insert.js';
import { admit, type MemoryParts, openSession, roleMayNot } from './parts.js';
import { unindexRecord } from './postings.js';
import {
  type Detail,
  describeRecord,
  endRecords,
  getRecord,
  isSeenBy,
  LIVE_STATES,
  liveWithDigest,
  type RecordRow,
  recordDetailOf,
} from './rows.js';
import { holdsOn, refuseIfFrozen } from './suspensions.js';

/** Writes a note to D2. Its zone, source and author come from the token and the session's events. */
export async function remember(parts: MemoryParts, actor: Actor, note: Note): Promise<RecordInfo> {
  const { store, audit, clock } = parts;
  const { agent, session, role } = actor;
  await openSession(parts, actor);
  const expires_at = note.expiresAt ? Date.parse(note.expiresAt) : FOREVER;
  if (expires_at <= clock()) throw new ZonegateError('invalid_request', 'expiresAt: it has passed');

  let id = '';
  await audit.record(agent, async ({ now }) => {
    const { writes, recalls, lineage } = await admit(parts, actor);
    const { subject } = lineage;
    if (!writes) throw roleMayNot(role, 'write to memory');
    await refuseIfFrozen(store, agent);
    // The answer tells the key and the sources of a record that the note names.
    const named = async (id: string): Promise<RecordRow> => {
      const row = await getRecord(store, id, Agents.only(agent));
      const mayKnow =
        !actor.fromModel || recordDetailOf(row).session === session || recalls.includes(describeRecord(row, 0).zone);
      if (mayKnow && isSeenBy(subject, row)) return row;
      throw new ZonegateError('not_found', `There is no record ${id}`);
    };
    const stated = await Promise.all(note.parents.map(named));
    const older = note.replaces === undefined ? undefined : await named(note.replaces);
    const { sources, parents, evidence, sessions, ...taint } = await exposureOf(
      store,
      agent,
      lineage.names,
      note.text,
      stated,
      now,
    );
    const replaced = older && mayReplace(older, sources) ? [older] : [];
    const detail: Detail = {
      sources,
      author: role,
      session,
      parents,
      evidence,
      confidence: note.confidence,
      version: 1 + (replaced[0] ? recordDetailOf(replaced[0]).version : 0),
      replaces: replaced[0] && [replaced[0].id],
      destinations: [],
    };
    const row = rowOf({ ...note, key: note.key ?? older?.key ?? undefined }, detail, {
      id: newId(now),
      agent,
      subject,
      serial: await nextSerial(store, agent),
      created_at: now,
      expires_at,
      state: taint.revoked ? 'revoked' : note.type === 'fact' ? 'active' : 'candidate',
      revoked_at: taint.revoked ? now : null,
    });
    const known = await store.all(liveWithDigest({ agent, subject, digest: row.digest, now }));
    const same = older || taint.revoked ? undefined : known.find((other) => isRepeat(row, other));
    id = (same ?? row).id;
    if (same) return undefined;

    const holds = [...taint.holds, ...(await holdsOn(store, agent, sources, parents))];
    const ended = taint.revoked || holds.length > 0 ? [] : replaced;
    // The user's own words are on record as theirs already.
    const seen =
      row.source === 'user' ? [] : await noteWrites({ agent, session, subject }, NOTE_SOURCE + id, note.text, now);
    return {
      type: 'record_written',
      routine: true,
      fields: { record: id, session, role, source: row.source, digest: row.digest, replaces: detail.replaces },
      writes: [
        ...seen,
        ...insertRecord(row, { session: sessions }, holds),
        endRecords(ended, 'replaced', now),
        ...ended.map(unindexRecord),
      ],
    };
  });
  return describeRecord(await getRecord(store, id, Agents.only(agent)), clock());
}

/** One source cannot take back what another said. The two are kept, and a shared key makes them a conflict. */
function mayReplace(older: RecordRow, sources: string[]): boolean {
  const own = recordDetailOf(older).sources;
  const isOwn = sources.every((source) => own.includes(source));
  return isOwn && older.authority === AUTHORITY.untrusted && LIVE_STATES.includes(older.state);
}

function isRepeat(row: RecordRow, other: RecordRow): boolean {
  const fields = ['text', 'type', 'key', 'scope', 'subject', 'source', 'expires_at'] as const;
  return fields.every((field) => row[field] === other[field]);
}
