import { type Kysely, sql } from 'kysely';
import { wholeChains } from '../log/spans.js';
import type { AuditRecord } from '../schema/audit.js';
import { ofAgents } from '../store/agents.js';
import { query, rawQuery } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Agents } from '../util/agents.js';
import { type Page, pageOf } from '../util/pages.js';
import { type AuditFilter, type IdRange, type Paging, rangeOf } from './filter.js';
import type { ReviewParts } from './parts.js';
import { type TermKind, toTerm } from './terms.js';

/** An `AuditFilter` whose terms are as the index has them. A record must have one term of each kind that is given. */
export type Search = Omit<AuditFilter, 'value' | 'reason'> & { terms?: Partial<Record<TermKind, string[]>> };

/** An index that lists, in order, the ids of the records that have one of `keys` in `column`. */
interface IdList {
  table: 'audit_entries' | 'audit_terms';
  column: string;
  keys: string[];
  kind?: string;
}

/** So many ids are counted of each list, to find the shortest. */
const PROBED_IDS = 2000;

const MOST_AGENT_LISTS = 100;

export function searchOf({ value, reason, ...rest }: AuditFilter): Search {
  const terms = {
    value: value ? [toTerm('value', value)] : undefined,
    reason: reason?.map((code) => toTerm('reason', code)),
  };
  return { ...rest, terms };
}

/** The one test of a record against a filter. Its rows are `entry`. */
export function entriesMatching(db: Kysely<Tables>, search: Search, list?: IdList) {
  const { agents, session, tool, type, decision, terms = {} } = search;
  // A cross join fixes the order of the tables, so `list` leads and the limit ends the scan.
  let entries = db
    .selectFrom(sql<{ id: string }>`${sql.table(list?.table ?? 'audit_entries')}`.as('lead'))
    .crossJoin('audit_entries as entry')
    .whereRef('entry.id', '=', 'lead.id')
    .where(ofAgents(agents, 'entry.agent'))
    .where(({ and }) => and({ 'entry.session': session, 'entry.tool': tool }))
    .where(isIn(list, rangeOf(search)));
  if (type) entries = entries.where('entry.type', 'in', type);
  if (decision) entries = entries.where('entry.decision', 'in', decision);
  for (const [kind, wanted] of Object.entries(terms)) {
    if (!wanted || kind === list?.kind) continue;
    const withTerm = db.selectFrom('audit_terms').select('id').where('kind', '=', kind).where('term', 'in', wanted);
    entries = entries.where(({ exists }) => exists(withTerm.where('id', '=', sql<string>`entry.id`)));
  }
  return entries;
}

function isIn(list: IdList | undefined, { above, below }: IdRange) {
  const inRange = sql<boolean>`lead.id > ${above} and lead.id < ${below}`;
  if (!list) return inRange;
  const ofKind = list.kind ? sql`lead.kind = ${list.kind}` : sql`true`;
  return sql<boolean>`${inRange} and ${ofKind} and ${sql.ref(`lead.${list.column}`)} in (${sql.join(list.keys)})`;
}

/** The names to look up in the index of agents, unless that is no help. */
async function namesAmong(store: Store, agents: Agents): Promise<string[] | undefined> {
  if (agents.isAll) return undefined;
  const chains = agents.prefixes.length > 0 ? await wholeChains(store, agents) : [];
  // A prefix is a name of its group too, which gives a group with no records a list: an empty one.
  const names = new Set([...agents.names, ...agents.prefixes, ...chains.map(({ agent }) => agent)]);
  return names.size > 0 && names.size <= MOST_AGENT_LISTS ? [...names] : undefined;
}

/** The shortest index that holds every match. Neither database knows how common a key is, so this counts. */
export async function shortestList(store: Store, search: Search): Promise<IdList | undefined> {
  const { session, tool, type, terms = {} } = search;
  const agent = await namesAmong(store, search.agents);
  const decision = search.decision ?? (type && !type.includes('decision') ? [''] : undefined);
  const lists = [
    ...Object.entries(terms).map(([kind, keys]) => ({ table: 'audit_terms', column: 'term', kind, keys })),
    ...Object.entries({ session, decision, tool, agent }).map(([column, keys]) => ({
      table: 'audit_entries',
      column,
      keys: keys === undefined ? keys : [keys].flat(),
    })),
  ].filter((list): list is IdList => list.keys !== undefined);
  if (lists.length <= 1) return lists[0];

  const sizes = await store.read(
    lists.map((list) =>
      rawQuery(sql<{ size: number }>`
        select count(*) as size from (
          select 1 from ${sql.table(list.table)} as lead where ${isIn(list, rangeOf(search))} limit ${sql.lit(PROBED_IDS)}
        ) as probed`),
    ),
  );
  const counts = sizes.map(([row]) => row?.size ?? 0);
  return lists[counts.indexOf(Math.min(...counts))];
}

/** The ids of the first records that match. */
export async function searchLog(store: Store, search: Search, order: 'asc' | 'desc', limit: number): Promise<string[]> {
  if (Object.values(search.terms ?? {}).some((terms) => terms?.length === 0)) return [];
  const list = await shortestList(store, search);
  // Only the ids under one key are in order.
  const runs = list ? list.keys.map((key) => ({ ...list, keys: [key] })) : [undefined];
  const found = await store.read(
    runs.map((run) =>
      query((db) => entriesMatching(db, search, run).select('lead.id').orderBy('lead.id', order).limit(limit)),
    ),
  );
  const ids = [...new Set(found.flat().map(({ id }) => id))].sort();
  return (order === 'asc' ? ids : ids.reverse()).slice(0, limit);
}

/** A page of records, newest first. */
export async function listAuditRecords(
  { store, audit, auditIndex }: ReviewParts,
  filter: AuditFilter,
  { before, limit }: Paging,
): Promise<Page<AuditRecord>> {
  await auditIndex.catchUp(filter.agents);
  const ids = await searchLog(store, { ...searchOf(filter), below: before }, 'desc', limit + 1);
  const { items, next } = pageOf(ids, limit, (id) => id);
  return { items: await audit.records(items), next };
}
