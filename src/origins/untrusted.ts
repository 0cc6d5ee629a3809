import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { domainFirst } from '../util/domain-first.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { DAY } from '../util/time.js';
import type { EventPlace } from './intake.js';
import { keyOf, scopeOf, subjectScopeOf } from './keys.js';
import type { Scan } from './scan.js';
import { storedSource } from './source.js';

/** In place of the day on which a value was last seen: it is never forgotten by itself. */
export const KEPT = 999_999;

/** So many sources of one value are compared, to find its first. */
const SOURCES_COMPARED = 50;

export const dayOf = (time: number): number => Math.floor(time / DAY);

/** A short number for a source of one agent. */
export function sourceIdOf(agent: string, source: string): number {
  return (keyOf(agent, `source:${storedSource(source)}`).short % 2 ** 47) + 1;
}

/** Marks the evidence that a source gave, so that it can be forgotten with it. */
export function sourceTag(agent: string, source: string): string {
  return `#${sourceIdOf(agent, source).toString(36)}`;
}

const insertDigests = statement((db, p: { digests: number[]; source: number; event: string; seen: number }, { each }) =>
  db
    .insertInto('untrusted')
    .columns(['digest', 'source', 'event', 'seen'])
    .expression(
      db
        .selectFrom(each(p.digests, 'integer').as('given'))
        .select(({ val, cast }) => [
          'value',
          cast(val(p.source), 'bigint').as('source'),
          val(p.event).as('event'),
          cast(val(p.seen), 'bigint').as('seen'),
        ])
        .where(sql.lit(true)),
    )
    .onConflict((taken) =>
      taken
        .columns(['digest', 'source'])
        .doUpdateSet(({ ref }) => ({ seen: ref('excluded.seen') }))
        .whereRef('untrusted.seen', '<', 'excluded.seen'),
    ),
);

const keep = statement((db, p: { digests: number[] }, { each }) =>
  db
    .updateTable('untrusted')
    .set({ seen: KEPT })
    .where('digest', 'in', db.selectFrom(each(p.digests, 'integer').as('given')).select('value'))
    .where('seen', '<', KEPT),
);

const release = statement((db, p: { source: number; seen: number }) =>
  db
    .updateTable('untrusted')
    .set({ seen: p.seen })
    .where('source', '=', p.source)
    .where('seen', '=', sql.lit(KEPT))
    .where('source', '>', sql.lit(0)),
);

const insertSightings = bulkInsert('sightings', ['agent', 'value', 'event']);

/** For each digest that was seen on the day `since` or later: the first event that held it. */
export const untrustedAmong = statement((db, p: { digests: number[]; since: number }, { each }) =>
  db
    .selectFrom(each(p.digests, 'integer').as('wanted'))
    .crossJoin('events')
    .select(['wanted.value as digest', 'events.id', 'session', 'at', 'events.source'])
    .where(sql<boolean>`events.id = (
      select min(event) from (
        select event from untrusted where digest = wanted.value and seen >= ${p.since} limit ${sql.lit(SOURCES_COMPARED)}
      ) as sources)`),
);

/** A canonical value as the `sightings` table has it. */
export function sightingOf(value: string): string {
  return domainFirst(storable(shortenText(redactText(value))));
}

export function recordSightings(agent: string, values: string[], event: string): Query[] {
  const sorted = values.map(sightingOf).sort();
  return Array.from(runsOf(sorted, ROWS_A_TURN), (run) =>
    insertSightings(run.map((value) => ({ agent, value, event }))),
  );
}

/** The name under which one session saw a value. */
export function seenIn(scope: string, name: string): string {
  return scope + name;
}

/** The writes that put a scan into D2, but for the digests in `echoes`. */
export async function recordScan(
  event: EventPlace & { source: string; isNote?: true },
  scan: Scan,
  echoes?: ReadonlySet<number>,
): Promise<Query[]> {
  const { agent, id, isNote } = event;
  const scope = scopeOf(agent, event.session);
  const subjectScope = subjectScopeOf(agent, event.subject);
  const digestOf = (name: string): number => keyOf(agent, subjectScope + name).short;
  // Every source has the same plain words, so a word has one row for them all.
  const [own, common, sighted]: [number[], number[], string[]] = [[], [], []];
  let count = 0;
  for (const name of scan.names) {
    if (++count % ROWS_A_TURN === 0) await nextTurn();
    const short = digestOf(name);
    if (echoes?.has(subjectScope ? keyOf(agent, name).short : short)) continue;
    if (isNote || !/^(?:file|ending):/.test(name))
      (!isNote && /^(?:word:|pair:|name:\D*$)/.test(name) ? common : own).push(short);
    if (!isNote && /^(?:url|path|file|ending):/.test(name)) own.push(digestOf(seenIn(scope, name)));
    const value = scan.sightings.get(name);
    if (value !== undefined) sighted.push(value);
  }

  const seen = isNote ? KEPT : dayOf(event.at);
  // In key order, each page of the table is written once.
  const insert = (digests: number[], source: number): Query[] =>
    Array.from(runsOf(Array.from(Float64Array.from(digests).sort()), ROWS_A_TURN), (run) =>
      insertDigests({ digests: run, source, event: id, seen }),
    );
  return [
    ...insert(own, sourceIdOf(agent, event.source)),
    ...insert(common, 0),
    ...recordSightings(agent, sighted, id),
  ];
}

/** Keeps those of `names` that D2 holds from being forgotten. */
export function keepUntrusted({ agent, subject }: EventPlace, names: string[]): Query[] {
  const subjectScope = subjectScopeOf(agent, subject);
  return Array.from(runsOf(names, ROWS_A_TURN), (run) =>
    keep({ digests: run.map((name) => keyOf(agent, subjectScope + name).short) }),
  );
}

/** Lets what a note held be forgotten like anything that was read at its time. */
export function releaseNote(agent: string, source: string, writtenAt: number): Query {
  return release({ source: sourceIdOf(agent, source), seen: dayOf(writtenAt) });
}
