import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { domainFirst } from '../util/domain-first.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { DAY } from '../util/time.js';
import type { EventPlace } from './intake.js';
import { keyOf, subjectScopeOf } from './keys.js';
import type { Scan } from './scan.js';
import { findShowings } from './seen/lookup.js';
import { storedSource } from './source.js';

// D2 has two parts. What the agent wrote down has a row for each value here. The far more that it only read is packed, in `seen/`.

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

const insertDigests = bulkInsert('untrusted', ['event'], ['digest', 'source', 'seen']);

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

const keptRows = (rows: Omit<Tables['untrusted'], 'seen'>[]): Query[] =>
  Array.from(runsOf(rows, ROWS_A_TURN), (run) => insertDigests(run.map((row) => ({ ...row, seen: KEPT }))));

/** The writes that put all that a note holds into D2. */
export function recordNote({ agent, subject, id, source }: EventPlace & { source: string }, scan: Scan): Query[] {
  const subjectScope = subjectScopeOf(agent, subject);
  const row = { source: sourceIdOf(agent, source), event: id };
  return [
    ...keptRows(Array.from(scan.names, (name) => ({ ...row, digest: keyOf(agent, subjectScope + name).short }))),
    ...recordSightings(agent, [...scan.sightings.values()], id),
  ];
}

/** Keeps those of `names` that D2 holds from being forgotten. */
export async function keepUntrusted(store: Store, { agent, subject }: EventPlace, names: string[]): Promise<Query[]> {
  const subjectScope = subjectScopeOf(agent, subject);
  const digests = names.map((name) => keyOf(agent, subjectScope + name).short);
  const showings = await findShowings(store, agent, subjectScope, names);
  const rows = digests.flatMap((digest, index) =>
    (showings[index] ?? []).map(({ sourceId, id }) => ({ digest, source: sourceId, event: id })),
  );
  return [
    // Of two rows with the same key the first stays.
    ...keptRows(rows.sort((a, b) => (a.event < b.event ? -1 : 1))),
    ...Array.from(runsOf(digests, ROWS_A_TURN), (run) => keep({ digests: run })),
  ];
}

/** Lets what a note held be forgotten like anything that was read at its time. */
export function releaseNote(agent: string, source: string, writtenAt: number): Query {
  return release({ source: sourceIdOf(agent, source), seen: dayOf(writtenAt) });
}
