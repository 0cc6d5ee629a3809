import { type Query, statement } from '../store/query.js';
import { insertInto } from '../store/statements.js';
import { sha256 } from '../util/digest.js';
import { toIso } from '../util/time.js';

/** The chain of what concerns no single agent: keys, tokens, policy and grants for groups. */
export const DEPLOYMENT = '';

export interface Head {
  seq: number;
  at: number;
  hash: string;
}

/** Something to record. `body` is JSON that retention may drop later; `fields` stay for good. */
export interface Entry {
  id: string;
  type: string;
  fields: object;
  body?: string;
}

export const EMPTY_CHAIN: Head = { seq: 0, at: 0, hash: '' };

export const headOf = statement((db, p: { agent: string }) =>
  db.selectFrom('audit').select(['seq', 'at', 'hash']).where('agent', '=', p.agent).orderBy('seq', 'desc').limit(1),
);

const insertRecord = insertInto('audit', ['id', 'agent', 'seq', 'at', 'type', 'record', 'body', 'hash']);

/** It covers a record by its digest, so that the link still holds once the record is erased. */
export function linkHash(previousHash: string, recordDigest: string): string {
  return sha256(previousHash + recordDigest);
}

/** The first release hashed the record's text itself. */
export function isLinkedByText(previousHash: string, { record, hash }: { record: string; hash: string }): boolean {
  return sha256(previousHash + record) === hash;
}

/** The type of what is left of a record, and that of the later record which lists its place. */
export const ERASED = 'erased';
export const ERASURE = 'erasure';

/**
 * The rows that continue an agent's chain from `head`. Every change to an agent's grants and counts adds
 * one, and each place can be taken once. So they commit only if nothing changed since `head` was read.
 */
export function extendChain(agent: string, head: Head, at: number, entries: Entry[]): Query[] {
  const time = toIso(at);
  let { seq, hash } = head;
  return entries.map(({ id, type, fields, body }) => {
    seq++;
    const record = JSON.stringify(
      Object.assign({ id, agent, seq, at: time, type }, fields, { bodyDigest: body && sha256(body) }),
    );
    hash = linkHash(hash, sha256(record));
    return insertRecord({ id, agent, seq, at, type, record, body: body ?? null, hash });
  });
}
