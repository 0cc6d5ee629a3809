import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { DAY, FOREVER } from '../util/time.js';
import { keyOf, scopeOf } from './keys.js';

/** How long a session's evidence counts as "this session". */
export const SESSION_MEMORY = DAY;

/** Not an origin. It marks a target that passed without the user's word, and so may never become trusted. */
export const DELEGATED = 'delegated';

const upsert = statement((db, p: { keys: string[]; origin: string; record: string; expires: number }, { each }) =>
  db
    .insertInto('vouches')
    .columns(['key', 'origin', 'record', 'expires_at'])
    .expression(
      db
        .selectFrom(each(p.keys, 'text').as('given'))
        .select((pick) => [
          'value',
          pick.val(p.origin).as('origin'),
          pick.val(p.record).as('record'),
          pick.cast(pick.val(p.expires), 'bigint').as('expires'),
        ])
        .where(sql.lit(true)),
    )
    .onConflict((taken) =>
      taken
        .columns(['key', 'origin', 'record'])
        .doUpdateSet((row) => ({ expires_at: row.ref('excluded.expires_at') }))
        .whereRef('vouches.expires_at', '<', 'excluded.expires_at'),
    ),
);

const remove = statement((db, p: { keys: string[]; record: string }, { among }) =>
  db.deleteFrom('vouches').where('key', 'in', among(p.keys)).where('record', '=', p.record),
);

export const evidenceAmong = statement((db, p: { keys: string[]; now: number }, { each }) =>
  db
    .selectFrom(each(p.keys, 'text').as('wanted'))
    .innerJoin('vouches', 'vouches.key', 'wanted.value')
    .select(['vouches.key', 'origin'])
    .where('expires_at', '>', p.now),
);

export function keysOf(agent: string, names: Iterable<string>): string[] {
  return Array.from(new Set(names), (name) => keyOf(agent, name).long).sort();
}

/** Gives keys an origin in one session. What the user or a trusted field gave is `earlier` everywhere else. */
export function giveOriginInSession(
  when: { agent: string; session: string; at: number },
  keys: string[],
  origin: string,
): Query[] {
  const scope = scopeOf(when.agent, when.session);
  const expires = when.at + SESSION_MEMORY;
  // In key order, each page of the table is written once.
  return [...runsOf(keys.toSorted(), ROWS_A_TURN)].flatMap((run) => {
    const inSession = upsert({ keys: run.map((key) => scope + key), origin, record: '', expires });
    if (origin !== 'user' && origin !== 'trusted') return [inSession];
    return [inSession, upsert({ keys: run, origin: 'earlier', record: '', expires: FOREVER })];
  });
}

/** Notes for good how names came to be used. */
export function noteUse(agent: string, names: string[], origin: 'agent' | typeof DELEGATED): Query[] {
  return names.length > 0 ? [upsert({ keys: keysOf(agent, names), origin, record: '', expires: FOREVER })] : [];
}

/** Makes names `trusted` in every session, on the word of a signed record. */
export function trustByRecord(agent: string, names: Iterable<string>, record: string, expires = FOREVER): Query {
  return upsert({ keys: keysOf(agent, names), origin: 'trusted', record, expires });
}

export function withdrawRecord(agent: string, names: Iterable<string>, record: string): Query {
  return remove({ keys: keysOf(agent, names), record });
}
