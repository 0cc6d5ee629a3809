import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { FOREVER } from '../util/time.js';
import { keyOf, scopeOf, subjectScopeOf } from './keys.js';
import { FORBIDDEN, MAY_BE_READ, SPARED } from './origin-names.js';
import { SESSION_MEMORY } from './session-state.js';
import type { BoundSession } from './sessions.js';
import type { Stances } from './words/forbidding.js';
import { eachStance } from './words/forbidding.js';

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

export type Moment = BoundSession & { at: number };

/**
 * Gives keys an origin in one session. What the user or a trusted field gave is `earlier` in its subject's others.
 *
 * @param tag The `sourceTag` of the source that it can be forgotten with.
 */
export function giveOriginInSession(
  { agent, session, subject, at }: Moment,
  keys: string[],
  origin: string,
  tag = '',
): Query[] {
  const scope = scopeOf(agent, session);
  // In key order, each page of the table is written once.
  const inSession = Array.from(runsOf(keys.toSorted(), ROWS_A_TURN), (run) =>
    saveEvidence({ keys: run.map((key) => scope + key), origin, record: tag, expires: at + SESSION_MEMORY }),
  );
  return origin === 'user' || origin === 'trusted'
    ? [...inSession, ...giveOriginForGood(keys, 'earlier', subjectScopeOf(agent, subject))]
    : inSession;
}

export function giveOriginForGood(keys: string[], origin: string, subjectScope: string): Query[] {
  return Array.from(runsOf(keys.toSorted(), ROWS_A_TURN), (run) =>
    saveEvidence({ keys: run.map((key) => subjectScope + key), origin, record: '', expires: FOREVER }),
  );
}

/** Stores what a message forbids or only lets be read, and lifts prohibitions from what it permits. Within one message the stricter word counts. */
export function prohibit(message: Moment, keys: Stances<string[]>): Query[] {
  const scope = scopeOf(message.agent, message.session);
  const isProhibited = new Set([...keys.forbidden, ...keys.spared]);
  const lifted = keys.permitted.filter((key) => !isProhibited.has(key)).map((key) => scope + key);
  return [
    ...giveOriginInSession(message, [...new Set(keys.readable)], MAY_BE_READ),
    ...giveOriginInSession(message, [...new Set(keys.forbidden)], FORBIDDEN),
    ...giveOriginInSession(message, [...new Set(keys.spared)], SPARED),
    ...Array.from(runsOf(lifted, ROWS_A_TURN), (run) => liftProhibitions({ keys: run })),
  ];
}

/** @param rows The values of the rows that the message names. They share its prohibitions, but get no origin. */
export function takeStances(
  message: Moment,
  keys: Stances<string[]>,
  origin: string,
  rows?: Stances<string[]>,
): Query[] {
  const isForbidden = new Set(keys.forbidden);
  const named = [...new Set([...keys.permitted, ...keys.spared])].filter((key) => !isForbidden.has(key));
  return [
    ...prohibit(
      message,
      eachStance((stance) => [...keys[stance], ...(rows?.[stance] ?? [])]),
    ),
    ...giveOriginInSession(message, named, origin),
  ];
}

/** Gives names an origin on the word of a signed record: in every session, or in all of its subject's. */
export function giveOriginByRecord(
  {
    id: record,
    agent,
    subject,
    expires_at: expires,
  }: Pick<Tables['records'], 'id' | 'agent' | 'subject' | 'expires_at'>,
  names: Iterable<string>,
  origin: string,
): Query {
  const scope = subjectScopeOf(agent, subject);
  return saveEvidence({ keys: keysOf(agent, names).map((key) => scope + key), origin, record, expires });
}

/** By the record and not by its names, since an earlier release may have read more names in its text. */
export const withdrawTrust = statement((db, p: { record: string }) =>
  db.deleteFrom('vouches').where('record', '=', p.record).where(sql<boolean>`origin = 'trusted' and record <> ''`),
);

export function withdrawRecord(agent: string, names: Iterable<string>, record: string): Query {
  return withdrawEvidence({ keys: keysOf(agent, names), record });
}
