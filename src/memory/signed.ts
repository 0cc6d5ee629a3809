import { giveOriginByRecord, withdrawTrust } from '../origins/evidence.js';
import { releaseNote } from '../origins/untrusted.js';
import {
  AUTHORITY,
  RECORD_TYPE,
  type RecordClaims,
  type RecordInfo,
  recordClaimsSchema,
} from '../schema/memory-record.js';
import type { Query } from '../store/query.js';
import { NO_SYMLINKS } from '../targets/kinds/path.js';
import { Agents, isGroup } from '../util/agents.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { FOREVER, SECOND } from '../util/time.js';
import { listContacts, unlistContacts } from './contacts.js';
import { namesAuthorizedBy } from './destinations.js';
import { NOTE_SOURCE } from './exposure.js';
import { insertRecord, type Links, nextSerial, rowOf } from './insert.js';
import type { MemoryParts } from './parts.js';
import { unindexRecord } from './postings.js';
import {
  type Detail,
  describeRecord,
  endRecords,
  getRecord,
  LIVE_STATES,
  linkedTo,
  type RecordRow,
  recordDetailOf,
} from './rows.js';
import { textDigestOf } from './terms.js';

/** What finds a signed record again, so that posting it twice revives nothing. */
export function linksOfSignature({
  iss,
  jti,
}: {
  iss?: string;
  jti?: string;
}): Required<Pick<Links, 'signature' | 'issuer'>> {
  return { signature: [sha256(`${iss}\n${jti}`).slice(0, 32)], issuer: [String(iss)] };
}

/** The fields of a row that a signature decides. */
export function signedFields({ sub, exp }: RecordClaims): Pick<RecordRow, 'agent' | 'authority' | 'expires_at'> {
  return { agent: sub, authority: AUTHORITY.signed, expires_at: exp === undefined ? FOREVER : exp * SECOND };
}

function namesOf(row: RecordRow): string[] {
  return namesAuthorizedBy(recordDetailOf(row).destinations, NO_SYMLINKS);
}

export function trustDestinations(row: RecordRow): Query[] {
  return [giveOriginByRecord(row, namesOf(row), 'trusted'), ...listContacts(row)];
}

/** The writes that take records out of recall, and their destinations out of `trusted`. */
export function retireRecords(rows: RecordRow[], state: 'replaced' | 'revoked', now: number): Query[] {
  const signed = rows.filter(({ authority }) => authority === AUTHORITY.signed);
  const notes = state === 'revoked' ? rows.filter(({ authority }) => authority !== AUTHORITY.signed) : [];
  return [
    endRecords(rows, state, now),
    ...signed.flatMap((row) => [withdrawTrust({ record: row.id }), ...unlistContacts(row)]),
    ...notes.map(({ agent, id, created_at }) => releaseNote(agent, NOTE_SOURCE + id, created_at)),
  ];
}

/** Takes in a record that the user signed. It may confirm or correct others, which it then replaces. */
export async function submitSigned(parts: MemoryParts, jwt: string, agents: Agents): Promise<RecordInfo> {
  const { store, audit, verifier, clock } = parts;
  const claims = await verifier.verify(jwt, RECORD_TYPE, recordClaimsSchema);
  const { sub } = claims;
  if (!agents.has(sub)) throw new ZonegateError('forbidden', `The record is for the agent "${sub}"`);
  if (isGroup(sub)) throw new ZonegateError('invalid_request', 'sub: a record is for one agent, and not a group');
  const links = linksOfSignature(claims);

  let id = '';
  await audit.record(sub, async ({ now }) => {
    const [known] = await store.all(linkedTo({ kind: 'signature', values: links.signature, agent: sub }));
    id = known?.record ?? '';
    if (known) return undefined;
    const older = await Promise.all(claims.replaces.map((replaced) => getRecord(store, replaced, Agents.only(sub))));
    const [subject = '', another] = new Set(older.flatMap((row) => row.subject || []));
    if (another || (subject && claims.contacts))
      throw new ZonegateError(
        'invalid_request',
        "replaces: what replaces a subject's record is that subject's alone, and holds no contacts",
      );
    // A record that confirms another is revoked with it, so it names it as a parent. A correction does not.
    const confirmed = older.filter(({ digest, state }) => digest === textDigestOf(claims.text) && state !== 'revoked');
    const detail: Detail = {
      sources: [claims.source],
      author: 'user',
      parents: confirmed.map((row) => row.id),
      evidence: [],
      version: 1 + Math.max(0, ...older.map((row) => recordDetailOf(row).version)),
      replaces: older.length > 0 ? claims.replaces : undefined,
      destinations: claims.destinations,
      jwt: jwt.trim(),
    };
    const serial = await nextSerial(store, sub);
    const row = rowOf(claims, detail, { ...signedFields(claims), subject, serial, created_at: now, verified_at: now });
    id = row.id;
    const ended = older.filter(({ state }) => LIVE_STATES.includes(state));
    return {
      type: 'record_signed',
      fields: { record: id, issuer: claims.iss, act: claims.act, digest: row.digest, replaces: detail.replaces },
      writes: [
        await verifier.acceptSignature(claims.iss),
        ...insertRecord(row, links),
        ...trustDestinations(row),
        ...retireRecords(ended, 'replaced', now),
        ...ended.map(unindexRecord),
      ],
    };
  });
  const row = await getRecord(store, id, agents);
  if (!LIVE_STATES.includes(row.state))
    throw new ZonegateError('conflict', `The record ${id} was ${row.state}. Sign a new one`);
  return describeRecord(row, clock());
}
