import { type Kysely, type RawBuilder, sql } from 'kysely';
import { wholeChains } from '../log/spans.js';
import type { AuditRecord } from '../schema/audit.js';
import { ofAgents } from '../store/agents.js';
import { distinctKeys, startsWith } from '../store/prefixes.js';
import { query, rawQuery } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Agents } from '../util/agents.js';
import { type Page, pageOf } from '../util/pages.js';
import { type AuditFilter, type Paging, rangeOf } from './filter.js';
import type { ReviewParts } from './parts.js';
import { fatesMatching, ranMarkOf, withRan } from './ran.js';
import { prefixesOf, withoutWildcards } from './spelling.js';
import { type TermKind, toTerm } from './terms.js';

interface Keys {
  keys: string[];
  /** For more keys than are worth listing. */
  prefixes?: string[];
}

/** An `AuditFilter` as the index spells it. A record must have one term of each kind that is given. */
export type Search = Omit<AuditFilter, 'value' | 'reason' | 'tool'> & {
  tools?: string[] | undefined;
  terms?: Partial<Record<TermKind, Keys>>;
};

/** An index that lists, in order for each key, the ids of the records that have it in `column`. */
interface IdList extends Keys {
  column: string;
  /** Set for a list of terms. */
  kind?: string | undefined;
}

/** The rows that a query starts from, each with the `id` of a record. All have a wanted term of `kind`. */
interface Lead {
  rows: RawBuilder<unknown>;
  kind?: string | undefined;
}

/** So many ids are counted of each list, to find the shortest. */
const PROBED_IDS = 2000;

const MOST_AGENT_LISTS = 100;
const MOST_LISTED_VALUES = 500;
const MOST_KEYS_READ_APART = 12;
const MOST_TOOLS = 10_000;

/** For each match that is wanted of many terms, so many of its first ids are tried before all of them are. */
const TRIED_A_MATCH = 20;

/** It looks keys up, so the index must have caught up. */
export async function searchOf(store: Store, { value, reason, tool, ...rest }: AuditFilter): Promise<Search> {
  const terms = {
    value: value ? await valueKeysOf(store, value) : undefined,
    reason: reason && { keys: reason.map((code) => toTerm('reason', code)) },
  };
  return { ...rest, terms, tools: tool === undefined ? undefined : await spellingsOfTool(store, tool) };
}

async function valueKeysOf(store: Store, typed: string): Promise<Keys> {
  const whole = [typed, withoutWildcards(typed)].filter((value) => value === typed || value.endsWith('/'));
  const keys = [...new Set(whole.map((value) => toTerm('value', value)))];
  const prefixes = prefixesOf(typed, (value) => [toTerm('value', value)]);
  const where = sql<boolean>`kind = 'value'`;
  const found = await store.read(
    prefixes.map((prefix) =>
      distinctKeys({ table: 'audit_terms', column: 'term', where, prefix, limit: MOST_LISTED_VALUES + 1 }),
    ),
  );
  const below = found.flat().map(({ name }) => name);
  if (below.length <= MOST_LISTED_VALUES) return { keys: [...new Set([...keys, ...below])] };
  return { keys, prefixes: prefixes.filter((_, index) => found[index]?.length) };
}

async function spellingsOfTool(store: Store, typed: string): Promise<string[]> {
  const tools = await store.all(distinctKeys({ table: 'audit_entries', column: 'tool', limit: MOST_TOOLS }));
  const alike = tools.map(({ name }) => name).filter((name) => name.toLowerCase() === typed.toLowerCase());
  return [...new Set([typed, ...alike])];
}

/** The keys of `entry.decision` that a search takes, if it narrows them. */
function fatesOf(search: Search): string[] | undefined {
  if (search.decision || search.ran !== undefined) return fatesMatching(search);
  return search.type && !search.type.includes('decision') ? [''] : undefined;
}

export function isAmong(column: string, keys: string[]): RawBuilder<boolean> {
  return keys.length > 0 ? sql`${sql.ref(column)} in (${sql.join(keys)})` : sql`false`;
}

export function leadOf({ column, kind, keys, prefixes = [] }: IdList, search: Search): Lead {
  const { above, below } = rangeOf(search);
  const marks = [...new Set(fatesOf(search)?.map(ranMarkOf))].map((mark) => sql.lit(mark));
  const isMarked = marks.length > 0 ? sql`ran in (${sql.join(marks)}) and` : sql``;
  const table = kind ? sql`audit_terms where kind = ${kind} and ${isMarked}` : sql`audit_entries where`;
  const parts = [isAmong(column, keys), ...prefixes.map((prefix) => startsWith(column, prefix))].map(
    (fits) => sql`select id from ${table} ${fits} and id > ${above} and id < ${below}`,
  );
  return { rows: sql.join(parts, sql` union all `), kind };
}

/** The one test of a record against a filter. Its rows are `entry`. */
export function entriesMatching(db: Kysely<Tables>, search: Search, lead?: Lead) {
  const { agents, session, tools, type, terms = {} } = search;
  const { above, below } = rangeOf(search);
  const fates = fatesOf(search);
  // A cross join fixes the order of the tables, so `lead` comes first and the limit ends the scan.
  let entries = db
    .selectFrom(sql<{ id: string }>`(${lead?.rows ?? sql`select id from audit_entries`})`.as('lead'))
    .crossJoin('audit_entries as entry')
    .whereRef('entry.id', '=', 'lead.id')
    .where(sql<boolean>`lead.id > ${above} and lead.id < ${below}`)
    .where(ofAgents(agents, 'entry.agent'))
    .where(({ and }) => and({ 'entry.session': session }));
  if (tools) entries = entries.where(isAmong('entry.tool', tools));
  if (type) entries = entries.where(isAmong('entry.type', type));
  if (fates) entries = entries.where(isAmong('entry.decision', fates));
  for (const [kind, wanted] of Object.entries(terms)) {
    if (!wanted || kind === lead?.kind) continue;
    entries = entries.where(
      wanted.prefixes
        ? // The cast keeps SQLite from walking the whole range again for each row.
          sql<boolean>`cast(entry.id as text) in (${leadOf({ ...wanted, column: 'term', kind }, search).rows})`
        : sql<boolean>`exists (
            select 1 from audit_terms where kind = ${kind} and ${isAmong('term', wanted.keys)} and id = entry.id)`,
    );
  }
  return entries;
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
async function shortestList(store: Store, search: Search): Promise<IdList | undefined> {
  const { session, tools: tool, terms = {} } = search;
  const agent = await namesAmong(store, search.agents);
  const lists = [
    ...Object.entries(terms).map(([kind, wanted]) => ({ column: 'term', kind, ...wanted })),
    ...Object.entries({ session, decision: fatesOf(search), tool, agent }).map(([column, keys]) => ({
      column,
      keys: keys === undefined ? keys : [keys].flat(),
    })),
  ].filter((list): list is IdList => list.keys !== undefined);
  // One id cannot be looked up in a range of terms, so such a range is read in any case.
  const range = lists.find(({ prefixes }) => prefixes);
  if (range || lists.length <= 1) return range ?? lists[0];

  const sizes = await store.read(
    lists.map((list) =>
      rawQuery(sql<{ size: number }>`
        select count(*) as size from (${leadOf(list, search).rows} limit ${sql.lit(PROBED_IDS)}) as probed`),
    ),
  );
  const counts = sizes.map(([row]) => row?.size ?? 0);
  return lists[counts.indexOf(Math.min(...counts))];
}

/** Where to start in order to read every match, in any order. */
export async function shortestLead(store: Store, search: Search): Promise<Lead | undefined> {
  const list = await shortestList(store, search);
  return list && leadOf(list, search);
}

/** The ids of the first records that match. */
export async function searchLog(store: Store, search: Search, order: 'asc' | 'desc', limit: number): Promise<string[]> {
  const firstOf = async (leads: (Lead | undefined)[]): Promise<string[]> => {
    const found = await store.read(
      leads.map((lead) =>
        query((db) =>
          entriesMatching(db, search, lead).select('lead.id').distinct().orderBy('lead.id', order).limit(limit),
        ),
      ),
    );
    const ids = [...new Set(found.flat().map(({ id }) => id))].sort();
    return (order === 'asc' ? ids : ids.reverse()).slice(0, limit);
  };

  const list = await shortestList(store, search);
  if (!list) return firstOf([undefined]);
  // Only the ids under one key are in order.
  if (!list.prefixes && (!list.kind || list.keys.length <= MOST_KEYS_READ_APART))
    return firstOf(list.keys.map((key) => leadOf({ ...list, keys: [key] }, search)));
  const all = leadOf(list, search);
  const rows = sql`select id from (${all.rows}) as ids order by id ${sql.raw(order)} limit ${sql.lit(limit * TRIED_A_MATCH)}`;
  const first = await firstOf([{ ...all, rows }]);
  return first.length === limit ? first : firstOf([all]);
}

/** A page of records, newest first. */
export async function listAuditRecords(
  { store, audit, auditIndex }: ReviewParts,
  filter: AuditFilter,
  { before, limit }: Paging,
): Promise<Page<AuditRecord>> {
  await auditIndex.catchUp(filter.agents);
  const ids = await searchLog(store, { ...(await searchOf(store, filter)), below: before }, 'desc', limit + 1);
  const { items, next } = pageOf(ids, limit, (id) => id);
  return { items: await withRan(store, await audit.records(items)), next };
}
