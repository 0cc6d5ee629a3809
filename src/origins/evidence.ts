import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { FOREVER } from '../util/time.js';
import { keyOf, scopeOf } from './keys.js';
import { FORBIDDEN, SPARED } from './origin-names.js';
import { SESSION_MEMORY } from './session-state.js';
import type { SessionName } from './sessions.js';
import type { Stances } from './words/forbidding.js';

export const saveEvidence = statement(
  (db, p: { keys: string[]; origin: string; record: string; expires: number }, { each }) =>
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

export const withdrawEvidence = statement((db, p: { keys: string[]; record: string }, { among }) =>
  db.deleteFrom('vouches').where('key', 'in', among(p.keys)).where('record', '=', p.record),
);

export const liftProhibitions = statement((db, p: { keys: string[] }, { among }) =>
  db
    .deleteFrom('vouches')
    .where('key', 'in', among(p.keys))
    .where('origin', 'in', [sql.lit(FORBIDDEN), sql.lit(SPARED)]),
);

export const evidenceAmong = statement((db, p: { keys: string[]; now: number }, { each }) =>
  db
    .selectFrom(each(p.keys, 'text').as('wanted'))
    .innerJoin('vouches', 'vouches.key', 'wanted.value')
    .select(['vouches.key', 'origin', 'expires_at'])
    .where('expires_at', '>', p.now),
);

export function keysOf(agent: string, names: Iterable<string>): string[] {
  return Array.from(new Set(names), (name) => keyOf(agent, name).long).sort();
}

type Moment = SessionName & { at: number };

/**
 * Gives keys an origin in one session. What the user or a trusted field gave is `earlier` everywhere else.
 *
 * @param tag The `sourceTag` of the source that it can be forgotten with.
 */
export function giveOriginInSession({ agent, session, at }: Moment, keys: string[], origin: string, tag = ''): Query[] {
  const scope = scopeOf(agent, session);
  // In key order, each page of the table is written once.
  const inSession = Array.from(runsOf(keys.toSorted(), ROWS_A_TURN), (run) =>
    saveEvidence({ keys: run.map((key) => scope + key), origin, record: tag, expires: at + SESSION_MEMORY }),
  );
  return origin === 'user' || origin === 'trusted' ? [...inSession, ...giveOriginForGood(keys, 'earlier')] : inSession;
}

export function giveOriginForGood(keys: string[], origin: string): Query[] {
  return Array.from(runsOf(keys.toSorted(), ROWS_A_TURN), (run) =>
    saveEvidence({ keys: run, origin, record: '', expires: FOREVER }),
  );
}

/** What a message does not forbid gets `origin`. Within a message the stricter word counts, and among messages the later. */
export function takeStances(message: Moment, keys: Stances<string[]>, origin: string): Query[] {
  const scope = scopeOf(message.agent, message.session);
  const [isForbidden, isSpared] = [new Set(keys.forbidden), new Set(keys.spared)];
  const spared = keys.spared.filter((key) => !isForbidden.has(key));
  const permitted = keys.permitted.filter((key) => !isForbidden.has(key) && !isSpared.has(key));
  return [
    ...giveOriginInSession(message, keys.forbidden, FORBIDDEN),
    ...giveOriginInSession(message, spared, SPARED),
    ...Array.from(runsOf(permitted, ROWS_A_TURN), (run) => liftProhibitions({ keys: run.map((key) => scope + key) })),
    ...giveOriginInSession(message, [...permitted, ...spared], origin),
  ];
}

/** Gives names an origin in every session, on the word of a signed record. */
export function giveOriginByRecord(
  agent: string,
  names: Iterable<string>,
  origin: string,
  record: string,
  expires: number,
): Query {
  return saveEvidence({ keys: keysOf(agent, names), origin, record, expires });
}

export function withdrawRecord(agent: string, names: Iterable<string>, record: string): Query {
  return withdrawEvidence({ keys: keysOf(agent, names), record });
}
