import type { HeldGrant } from '../grants/pool.js';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { MINUTE } from '../time.js';

/** How long a repeated check spends nothing, unless the call's result comes first. */
export const REPEAT_WINDOW = 10 * MINUTE;

export type Payment = Tables['payments'];

export const paymentsAmong = statement((db, p: { hashes: string[]; since: number }, { each }) =>
  db
    .selectFrom(each(p.hashes, 'text').as('wanted'))
    .innerJoin('payments', 'payments.hash', 'wanted.value')
    .selectAll('payments')
    .where('at', '>', p.since),
);

export const savePayment = statement((db, { hash, call, named, grants, at }: Payment) =>
  db
    .insertInto('payments')
    .values({ hash, call, named, grants, at })
    .onConflict((taken) =>
      taken
        .columns(['hash', 'call'])
        .doUpdateSet(({ ref }) => ({ grants: ref('excluded.grants'), at: ref('excluded.at') })),
    ),
);

const close = statement((db, p: { hash: string }) => db.deleteFrom('payments').where('hash', '=', p.hash));

/** Once a call has run, checking it again is a new call. */
export function closePayments(hash: string): Query {
  return close({ hash });
}

/** The earlier payment that a check repeats. Two different ids from the host are two calls, however alike. */
export function repeatedPayment(payments: Payment[], call: string | undefined): Payment | undefined {
  return payments.find((payment) => call === undefined || !payment.named || payment.call === call);
}

const spend = statement((db, p: { id: string; spent: number; liveUntil: number; seq: number }) =>
  db.updateTable('grants').set({ spent: p.spent, live_until: p.liveUntil, changed: p.seq }).where('id', '=', p.id),
);

export function spendUses({ id, uses, spent, liveUntil }: HeldGrant, count: number, now: number, seq: number): Query {
  const isLast = spent + count === uses;
  return spend({
    id,
    spent: spent + count,
    liveUntil: isLast ? Math.min(liveUntil, now + REPEAT_WINDOW) : liveUntil,
    seq,
  });
}
