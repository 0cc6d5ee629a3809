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

export function linkHash(previousHash: string, record: string): string {
  return sha256(previousHash + record);
}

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
    hash = linkHash(hash, record);
    return insertRecord({ id, agent, seq, at, type, record, body: body ?? null, hash });
  });
}
