import type { Impact } from '../schema/memory-answers.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { toIso } from '../util/time.js';
import { EXPOSURE } from './exposure.js';
import { linkedTo } from './rows.js';

/** A session that read something: first under the id `first`, and for the last time at `last`. */
interface Reader {
  session: string;
  first: string;
  last: number;
}

const readersOf = statement((db, p: { ids: string[] }, { among }) =>
  db
    .selectFrom('record_reads')
    .select(({ fn }) => ['session', fn.min('recall').as('first'), fn.max('at').as('last')])
    .where('record', 'in', among(p.ids))
    .groupBy('session'),
);

const readersOfSource = statement((db, p: { agent: string; source: string }) =>
  db
    .selectFrom('events')
    .select(({ fn }) => ['session', fn.min('id').as('first'), fn.max('at').as('last')])
    .where('agent', '=', p.agent)
    .where('source', '=', p.source)
    .where('type', '!=', 'user_message')
    .groupBy('session'),
);

const writtenAfter = statement((db, p: { agent: string; session: string; first: string; until: number }) =>
  db
    .selectFrom('record_links')
    .crossJoin('records')
    .select('record')
    .whereRef('records.id', '=', 'record')
    .where('kind', '=', 'session')
    .where('value', '=', p.session)
    .where('record_links.agent', '=', p.agent)
    .where('record', '>', p.first)
    .where('created_at', '<', p.until),
);

async function notesOf(store: Store, agent: string, readers: Reader[]): Promise<string[]> {
  const found = await store.read(
    readers.map((reader) => writtenAfter({ agent, ...reader, until: reader.last + EXPOSURE })),
  );
  return found.flat().map(({ record }) => record);
}

/** The records that name a source, or that a session wrote after it read from that source. */
export async function recordsFrom(store: Store, agent: string, source: string): Promise<string[]> {
  const [named, readers] = await store.read([
    linkedTo({ kind: 'source', values: [source], agent }),
    readersOfSource({ agent, source }),
  ]);
  return [...named.map(({ record }) => record), ...(await notesOf(store, agent, readers))];
}

/** The roots, and every record that names one as a parent or was written by a session that had recalled one. */
export async function withDerived(store: Store, agent: string, roots: string[]): Promise<string[]> {
  const found = new Set(roots);
  for (let ids = [...found]; ids.length > 0; ) {
    const [children, readers] = await store.read([
      linkedTo({ kind: 'parent', values: ids, agent }),
      readersOf({ ids }),
    ]);
    const next = [...children.map(({ record }) => record), ...(await notesOf(store, agent, readers))];
    ids = [...new Set(next)].filter((id) => !found.has(id));
    for (const id of ids) found.add(id);
  }
  return [...found];
}

export async function impactOf(store: Store, records: string[]): Promise<Impact> {
  const readers = (await store.all(readersOf({ ids: records }))).sort((a, b) => (a.first < b.first ? -1 : 1));
  return {
    records: records.toSorted(),
    sessions: readers.map(({ session, first, last }) => ({ session, firstRecall: first, lastAt: toIso(last) })),
  };
}
