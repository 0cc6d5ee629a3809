import { ZonegateError } from '../errors.js';
import { newId } from '../ids.js';
import { FOREVER } from '../time.js';
import { exposureOf, NOTE_SOURCE } from './exposure.js';
import { insertRecord, nextSerial, rowOf } from './insert.js';
import { type MemoryParts, rightsOf, roleMayNot } from './parts.js';
import { unindex } from './postings.js';
import { AUTHORITY, type RecordInfo } from './record.js';
import type { Actor, Note } from './requests.js';
import {
  type Detail,
  describe,
  detailOf,
  endRecords,
  getRecord,
  LIVE_STATES,
  liveWithDigest,
  type Row,
} from './rows.js';
import { holdsOn, refuseIfFrozen } from './stops.js';

/** Writes a note to D2. Its zone, source and author come from the token and the session's events. */
export async function remember(parts: MemoryParts, actor: Actor, note: Note): Promise<RecordInfo> {
  const { store, audit, events, clock } = parts;
  const { agent, session, role } = actor;
  if (!(await rightsOf(parts, role)).writes) throw roleMayNot(role, 'write to memory');
  const expires_at = note.expiresAt ? Date.parse(note.expiresAt) : FOREVER;
  if (expires_at <= clock()) throw new ZonegateError('invalid_request', 'expiresAt: it has passed');

  await parts.sessions.scopesOf(actor, { parent: actor.parent });

  let id = '';
  let isNews = false;
  await audit.record(agent, async ({ now }) => {
    await refuseIfFrozen(store, agent);
    const stated = await Promise.all(note.parents.map((parent) => getRecord(store, parent, agent)));
    const older = note.replaces === undefined ? undefined : await getRecord(store, note.replaces, agent);
    const { sources, parents, evidence, sessions, ...taint } = await exposureOf(store, actor, note.text, stated, now);
    const replaced = older && mayReplace(older, sources) ? [older] : [];
    const detail: Detail = {
      sources,
      author: role,
      session,
      parents,
      evidence,
      confidence: note.confidence,
      version: 1 + (replaced[0] ? detailOf(replaced[0]).version : 0),
      replaces: replaced[0] && [replaced[0].id],
      destinations: [],
    };
    const row = rowOf({ ...note, key: note.key ?? older?.key ?? undefined }, detail, {
      id: newId(now),
      agent,
      serial: await nextSerial(store, agent),
      created_at: now,
      expires_at,
      state: taint.revoked ? 'revoked' : note.type === 'fact' ? 'active' : 'candidate',
      revoked_at: taint.revoked ? now : null,
    });
    const known = await store.all(liveWithDigest({ agent, digest: row.digest, now }));
    const same = older || taint.revoked ? undefined : known.find((other) => isRepeat(row, other));
    id = (same ?? row).id;
    // The user's own words are on record as theirs already.
    isNews = !same && row.source !== 'user';
    if (same) return undefined;

    const holds = [...taint.holds, ...(await holdsOn(store, agent, sources, parents))];
    const ended = taint.revoked || holds.length > 0 ? [] : replaced;
    return {
      type: 'record_written',
      fields: { record: id, session, role, source: row.source, digest: row.digest, replaces: detail.replaces },
      writes: [
        ...insertRecord(row, { session: sessions }, holds),
        endRecords(ended, 'replaced', now),
        ...ended.map(unindex),
      ],
    };
  });
  if (isNews) await events.report(actor, { type: 'content', source: NOTE_SOURCE + id, text: note.text });
  return describe(await getRecord(store, id), clock());
}

/** One source cannot take back what another said. The two are kept, and a shared key makes them a conflict. */
function mayReplace(older: Row, sources: string[]): boolean {
  const own = detailOf(older).sources;
  const isOwn = sources.every((source) => own.includes(source));
  return isOwn && older.authority === AUTHORITY.untrusted && LIVE_STATES.includes(older.state);
}

function isRepeat(row: Row, other: Row): boolean {
  const fields = ['text', 'type', 'key', 'scope', 'source', 'expires_at'] as const;
  return fields.every((field) => row[field] === other[field]);
}
