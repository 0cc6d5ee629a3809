import { setImmediate as nextTurn } from 'node:timers/promises';
import { keyOf } from '../origins/keys.js';
import { AUTHORITY } from '../schema/memory-record.js';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { runsOf } from '../util/slices.js';
import { liveAt, type RecordRow, sharersOf } from './rows.js';
import { termsIn } from './terms.js';

/** BM25's constants. A fixed usual length keeps a stored weight true as the store grows. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const USUAL_TERMS = 20;
export const WEIGHT_UNIT = 100;
export const RECORDS_A_TURN = 200;

/** Each level of authority is indexed apart, so that no flood in one can bury a record of another. */
export function laneOf(authority: number): number {
  return Math.min(authority, AUTHORITY.corroborated);
}

/** A part of the index. A search reads only those that its caller may see. */
export interface Section {
  lane: number;
  scope: string;
  subject: string;
}

export function termKey(agent: string, { lane, scope, subject }: Section, term: string): number {
  return keyOf(agent, `${subject && `${subject}\t`}${lane}\n${scope}\n${term}`).short;
}

/** A record's rows in the index. */
function postingsOf(row: RecordRow): Tables['record_terms'][] {
  const { agent, serial, authority, scope, subject, text, key } = row;
  const terms = termsIn(`${text} ${key ?? ''}`);
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);

  const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / USUAL_TERMS);
  const source = keyOf(agent, sharersOf(row)[0] ?? '').short % 2 ** 23;
  return Array.from(counts, ([term, count]) => {
    const weight = Math.ceil((WEIGHT_UNIT * count * (SATURATION + 1)) / (count + damping));
    return { term: termKey(agent, { lane: laneOf(authority), scope, subject }, term), serial, weight, source };
  });
}

const insert = bulkInsert('record_terms', [], ['term', 'serial', 'weight', 'source']);

const remove = statement((db, p: { terms: number[]; serial: number; unless: string; now: number }, { each }) =>
  db
    .deleteFrom('record_terms')
    .where('term', 'in', db.selectFrom(each(p.terms, 'integer').as('given')).select('value'))
    .where('serial', '=', p.serial)
    .where(({ not, exists }) =>
      not(exists(db.selectFrom('records').select('id').where('id', '=', p.unless).where(liveAt(p.now)))),
    ),
);

export function indexRecord(row: RecordRow): Query {
  return insert(postingsOf(row));
}

function termsOf(row: RecordRow): { terms: number[]; serial: number } {
  return { terms: postingsOf(row).map(({ term }) => term), serial: row.serial };
}

export function unindexRecord(row: RecordRow): Query {
  return remove({ ...termsOf(row), unless: '', now: 0 });
}

/** Takes records out of the index a few at a time, unless they are live again. Recall never gives them either way. */
export async function unindexEnded(store: Store, rows: RecordRow[], now: number): Promise<void> {
  for (const run of runsOf(rows, RECORDS_A_TURN)) {
    await store.write(run.map((row) => remove({ ...termsOf(row), unless: row.id, now })));
    await nextTurn();
  }
}
