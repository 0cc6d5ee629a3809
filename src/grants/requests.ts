import type { Decision } from '../schema/decision.js';
import type { AskedBefore } from '../schema/explanation.js';
import { type Query, query, statement } from '../store/query.js';
import { insertInto } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { DAY, optionalIso } from '../util/time.js';
import { dropSealed } from './sealed-calls.js';

/** A call that needs the user's consent, from its first refusal to its answer. Write one only with the agent's chain. */
export type ConsentRequest = Tables['requests'];

/** How long a refused call waits for an answer, and how long a rejection binds. */
export const PENDING_FOR = DAY;

export const latestRequests = statement((db, p: { hashes: string[] }, { each }) =>
  db
    .selectFrom(each(p.hashes, 'text').as('wanted'))
    .innerJoin('requests', 'requests.hash', 'wanted.value')
    .selectAll('requests')
    .where('opened', '=', (outer) =>
      outer
        .selectFrom('requests as others')
        .select(({ fn }) => fn.max('others.opened').as('last'))
        .whereRef('others.hash', '=', 'wanted.value'),
    ),
);

/** The request that the refusal at `seq` belongs to. */
export const requestAt = statement((db, p: { hash: string; seq: number }) =>
  db
    .selectFrom('requests')
    .selectAll()
    .where('hash', '=', p.hash)
    .where('opened', '<=', p.seq)
    .orderBy('opened', 'desc')
    .limit(1),
);

export const saveRequest = insertInto(
  'requests',
  ['hash', 'opened', 'agent', 'decision', 'status', 'approval', 'answered', 'rejected_at', 'repeats'],
  ['hash', 'opened'],
);

export async function latestRequestOf(store: Store, agent: string, hash: string): Promise<ConsentRequest | undefined> {
  return (await store.all(latestRequests({ hashes: [hash] }))).find((request) => request.agent === agent);
}

/** Whether the user has said no to this very call, and not yes since. */
export function isRejected(latest: ConsentRequest | undefined, now: number): true | undefined {
  return (latest?.rejected_at ?? -Infinity) > now - PENDING_FOR || undefined;
}

/** A call that is refused again keeps its place in the queue. A new request inherits the last answer. */
export function afterRefusal(
  latest: ConsentRequest | undefined,
  { hash, agent, id, seq }: Pick<Decision, 'agent' | 'id' | 'seq'> & { hash: string },
): ConsentRequest {
  const none = { hash, agent, approval: null, answered: 0, rejected_at: null };
  if (latest?.status === 'pending') return { ...latest, decision: id, repeats: latest.repeats + 1 };
  return { ...(latest ?? none), opened: seq, repeats: 0, decision: id, status: 'pending' };
}

export function historyOf({ repeats, rejected_at }: Pick<ConsentRequest, 'repeats' | 'rejected_at'>): AskedBefore {
  return { repeats, rejectedAt: optionalIso(rejected_at) };
}

export function afterRun(pending: ConsentRequest, seq: number): ConsentRequest {
  return { ...pending, status: 'approved', answered: seq, rejected_at: null };
}

type Reply = Pick<ConsentRequest, 'answered' | 'approval' | 'rejected_at'> & { status: 'approved' | 'rejected' };

/** An answer is about the call, so it settles the request that was shown and all that came after it. */
export function answerRequests(hash: string, shownSeq: number, reply: Reply): Query[] {
  const settle = query((db) => {
    const ofCall = db.selectFrom('requests').where('hash', '=', hash).where('opened', '<=', shownSeq);
    const shown = ofCall.select(({ fn, lit }) => fn.coalesce(fn.max('opened'), lit(0)).as('opened'));
    return db.updateTable('requests').set(reply).where('hash', '=', hash).where('opened', '>=', shown);
  });
  return [settle, dropSealed({ hash })];
}
