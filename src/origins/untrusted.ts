import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { keyOf } from './keys.js';
import type { Scan } from './scan.js';

const insertDigests = statement((db, p: { digests: number[]; event: string }, { each }) =>
  db
    .insertInto('marks')
    .columns(['mark', 'event'])
    .expression(
      db
        .selectFrom(each(p.digests, 'integer').as('given'))
        .select((pick) => ['value', pick.val(p.event).as('event')])
        .where(sql.lit(true)),
    )
    .onConflict((taken) => taken.doNothing()),
);

const insertSightings = bulkInsert('sightings', ['agent', 'value', 'event']);

export const untrustedAmong = statement((db, p: { agent: string; digests: number[] }, { each }) =>
  db
    .selectFrom(each(p.digests, 'integer').as('wanted'))
    .innerJoin('marks', 'marks.mark', 'wanted.value')
    .innerJoin('events', 'events.id', 'marks.event')
    .select(['mark', 'events.id', 'session', 'at', 'source'])
    .where('events.agent', '=', p.agent),
);

/** A canonical value as the `sightings` table has it. */
export function sightingOf(value: string): string {
  return storable(shortenText(redactText(value)));
}

export function recordSightings(agent: string, values: string[], event: string): Query[] {
  const sorted = values.map(sightingOf).sort();
  return Array.from(runsOf(sorted, ROWS_A_TURN), (run) =>
    insertSightings(run.map((value) => ({ agent, value, event }))),
  );
}

/** The writes that put a scan into D2, but for the digests in `echoes`. */
export async function recordScan(
  agent: string,
  scan: Scan,
  event: string,
  echoes?: ReadonlySet<number>,
): Promise<Query[]> {
  const digests: number[] = [];
  const sighted: string[] = [];
  let count = 0;
  for (const name of scan.names) {
    if (++count % ROWS_A_TURN === 0) await nextTurn();
    const { short } = keyOf(agent, name);
    if (echoes?.has(short)) continue;
    digests.push(short);
    const value = scan.sightings.get(name);
    if (value !== undefined) sighted.push(value);
  }
  // In key order, each page of the table is written once.
  const sorted = Array.from(Float64Array.from(digests).sort());
  return [
    ...Array.from(runsOf(sorted, ROWS_A_TURN), (run) => insertDigests({ digests: run, event })),
    ...recordSightings(agent, sighted, event),
  ];
}
