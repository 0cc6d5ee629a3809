import { type Kysely, sql } from 'kysely';
import type { Dialect } from '../store/dialect.js';
import { query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Filter, IdRange } from './filter.js';

export interface Search {
  facets: number[];
  filter: Filter;
  range: IdRange;
  order: 'asc' | 'desc';
  limit: number;
}

/** A run of postings in id order. */
interface List {
  facet: number;
  shape: number;
}

export function shapesMatching(db: Kysely<Tables>, { agent, tool, type, decision, reason }: Filter) {
  let shapes = db.selectFrom('shapes');
  if (agent !== undefined) shapes = shapes.where('agent', '=', agent);
  if (tool !== undefined) shapes = shapes.where('tool', '=', tool);
  if (type) shapes = shapes.where('type', 'in', type);
  if (decision) shapes = shapes.where('decision', 'in', decision);
  if (reason) shapes = shapes.where('reason', 'in', reason);
  return shapes;
}

/** The lists under `facets` whose shapes pass the filter, at one look-up for each list. */
export function listsMatching(db: Kysely<Tables>, { each }: Dialect, facets: number[], filter: Filter) {
  return db
    .withRecursive(
      'lists(facet, shape)',
      () => sql<List>`(
        select value, (select min(shape) from postings where facet = value)
        from ${each(facets, 'integer')} as wanted
        union all
        select facet, (select min(shape) from postings where facet = lists.facet and shape > lists.shape)
        from lists where shape is not null
      )`,
    )
    .selectFrom('lists')
    .select(['lists.facet', 'lists.shape'])
    .where(({ exists }) =>
      exists(shapesMatching(db, filter).select('shape').where('shape', '=', sql<number>`lists.shape`)),
    );
}

const idsIn = (order: Search['order']) =>
  statement((db, p: List & IdRange & { limit: number }) =>
    db
      .selectFrom('postings')
      .select('id')
      .where('facet', '=', p.facet)
      .where('shape', '=', p.shape)
      .where('id', '>', p.above)
      .where('id', '<', p.below)
      .orderBy('id', order)
      .limit(p.limit),
  );
const IDS_IN = { asc: idsIn('asc'), desc: idsIn('desc') };

/** The first ids that match. It merges sorted lists, so its cost does not grow with their length. */
export async function search(store: Store, { facets, filter, range, order, limit }: Search): Promise<string[]> {
  const first = sql<string | null>`(
    select id from postings
    where facet = lists.facet and shape = lists.shape and id > ${range.above} and id < ${range.below}
    order by id ${sql.raw(order)} limit 1
  )`;
  const lists = await store.all(
    query((db, dialect) => listsMatching(db, dialect, facets, filter).select(first.as('first'))),
  );
  const compare = (a: string, b: string): number => (a === b ? 0 : a < b === (order === 'asc') ? -1 : 1);
  const queue = lists
    .flatMap(({ first, ...list }) => (first === null ? [] : [{ ...list, first }]))
    .sort((a, b) => compare(a.first, b.first));

  let ids: string[] = [];
  for (const list of queue) {
    const last = ids[limit - 1];
    if (last !== undefined && compare(list.first, last) >= 0) break;
    const rest = last === undefined ? range : { ...range, [order === 'asc' ? 'below' : 'above']: last };
    const found = await store.all(IDS_IN[order]({ ...list, ...rest, limit }));
    ids = [...new Set([...ids, ...found.map(({ id }) => id)])].sort(compare).slice(0, limit);
  }
  return ids;
}
