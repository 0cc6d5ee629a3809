import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { entryOf } from '../util/maps.js';
import { lastSerial } from './insert.js';
import { type Section, termKey, WEIGHT_UNIT } from './postings.js';
import { termsOfQuery } from './terms.js';

/** The work of a search is bounded by these, whatever the size of the store. */
const NEWEST = 500;
const PAIR_DEPTH = 10_000;
const RESCORED = 1000;
/** Fewer than one record in this many hold a telling term. */
const TELLING = 10;

export interface Hit {
  serial: number;
  lane: number;
  source: number;
  score: number;
}

/** One term's postings in one section. Below the serial `floor`, they were not read. */
interface List {
  key: number;
  term: string;
  lane: number;
  group: number;
  floor: number;
  size: number;
}

const newest = statement((db, p: { term: number }) =>
  db
    .selectFrom('record_terms')
    .select(['serial', 'weight', 'source'])
    .where('term', '=', p.term)
    .orderBy('serial', 'desc')
    .limit(NEWEST),
);

const withBoth = statement((db, p: { rarer: number; other: number }) =>
  db
    .selectFrom(
      db
        .selectFrom('record_terms')
        .select(['serial', 'source'])
        .where('term', '=', p.rarer)
        .orderBy('serial', 'desc')
        .limit(PAIR_DEPTH)
        .as('rarer'),
    )
    .selectAll()
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('record_terms').select('term').where('term', '=', p.other).whereRef('serial', '=', 'rarer.serial'),
      ),
    )
    .limit(NEWEST),
);

const weightsAmong = statement((db, p: { term: number; serials: number[] }, { each }) =>
  db
    .selectFrom('record_terms')
    .select(['serial', 'weight'])
    .where('term', '=', p.term)
    .where('serial', 'in', db.selectFrom(each(p.serials, 'integer').as('wanted')).select('value')),
);

/**
 * Records that share terms with the query, best first by BM25. A rare term's postings are read whole. Of a
 * common term's, only the newest are, and those of the records that other terms make promising.
 */
export async function searchRecords(store: Store, agent: string, sections: Section[], query: string): Promise<Hit[]> {
  const lists = termsOfQuery(query).flatMap((term) =>
    sections.map(
      (section, group): List => ({
        key: termKey(agent, section, term),
        term,
        lane: section.lane,
        group,
        floor: 0,
        size: 0,
      }),
    ),
  );
  const [[last], ...read] = await store.read([lastSerial({ agent }), ...lists.map(({ key }) => newest({ term: key }))]);
  const total = last?.serial ?? 0;
  for (const [n, list] of lists.entries()) {
    list.floor = read[n]?.[NEWEST - 1]?.serial ?? 0;
    list.size = list.floor > 0 ? (NEWEST * total) / (total - list.floor + 1) : (read[n]?.length ?? 0);
  }
  const worth = worthOfTerms(lists, total);

  const groups = new Map<number, { hits: Map<number, Hit>; cut: List[] }>();
  for (const [n, list] of lists.entries()) {
    const { hits, cut } = entryOf(groups, list.group, () => ({ hits: new Map<number, Hit>(), cut: [] as List[] }));
    if (list.floor > 0) cut.push(list);
    for (const { serial, weight, source } of read[n] ?? []) {
      entryOf(hits, serial, () => ({ serial, lane: list.lane, source, score: 0 })).score += weight * worth(list);
    }
  }
  for (const { hits, cut } of groups.values()) if (cut.length > 0) await complete(store, hits, cut, worth, total);
  return [...groups.values()].flatMap(({ hits }) => [...hits.values()]).sort(bestFirst);
}

function bestFirst(a: Hit, b: Hit): number {
  return b.score - a.score || b.serial - a.serial;
}

/** Inverse document frequency, for a unit of weight. */
function worthOfTerms(lists: List[], total: number): (list: List) => number {
  const sizes = new Map<string, number>();
  for (const { term, size } of lists) sizes.set(term, Math.min(total, (sizes.get(term) ?? 0) + size));
  const worths = new Map(
    Array.from(sizes, ([term, size]) => [term, Math.log(1 + (total - size + 0.5) / (size + 0.5))]),
  );
  return ({ term }) => (worths.get(term) ?? 0) / WEIGHT_UNIT;
}

/** Adds what the unread parts of the `cut` lists give to the best hits, and to records that hold the rarest two. */
async function complete(
  store: Store,
  hits: Map<number, Hit>,
  cut: List[],
  worth: (list: List) => number,
  total: number,
): Promise<void> {
  const promising = new Set([...hits.values()].sort(bestFirst).slice(0, RESCORED));
  const [rarer, other] = cut.sort((a, b) => a.size - b.size);
  if (rarer && other && (rarer.size <= PAIR_DEPTH || rarer.size * TELLING < total)) {
    for (const { serial, source } of await store.all(withBoth({ rarer: rarer.key, other: other.key }))) {
      promising.add(entryOf(hits, serial, () => ({ serial, lane: rarer.lane, source, score: 0 })));
    }
  }
  const serials = Array.from(promising, ({ serial }) => serial);
  const found = await store.read(
    cut.map(({ key, floor }) => weightsAmong({ term: key, serials: serials.filter((serial) => serial < floor) })),
  );
  for (const [n, list] of cut.entries()) {
    for (const { serial, weight } of found[n] ?? []) (hits.get(serial) as Hit).score += weight * worth(list);
  }
}
