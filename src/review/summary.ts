import type { Summary } from '../schema/audit.js';
import { ofAgents } from '../store/agents.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { entryOf } from '../util/maps.js';
import { FOREVER, HOUR, hourOf, toIso } from '../util/time.js';
import type { AuditFilter } from './filter.js';
import type { ReviewParts } from './parts.js';
import { fatesMatching, readFate } from './ran.js';
import { entriesMatching, isAmong, type Search, searchOf, shortestLead } from './search.js';

type Counted = Omit<Tables['audit_counts'], 'agent'>;
type Grouping = readonly (keyof Counted)[];

/** The matching decisions, counted by their fate and the columns `by`. */
async function countsOf(store: Store, search: Search, by: Grouping): Promise<Counted[]> {
  const { since = 0, until = FOREVER, agents, tools, session, terms } = search;
  const [first, end] = [Math.ceil(since / HOUR), hourOf(until)];
  if (session || terms?.value || terms?.reason || first >= end) return countEntries(store, search, by);

  // Whole hours are counted already, so only the two ends of the period are read.
  const hours = query((db) =>
    db
      .selectFrom('audit_counts')
      .select(({ fn }) => [...by, 'decision', fn.sum<number>('count').as('count')])
      .where('hour', '>=', first)
      .where('hour', '<', end)
      .where(ofAgents(agents))
      .where('count', '>', 0)
      .where(({ and }) => and(tools ? [isAmong('tool', tools)] : []))
      .where(isAmong('decision', fatesMatching(search)))
      .groupBy([...by, 'decision']),
  );
  return [
    ...(await countEntries(store, { ...search, since, until: first * HOUR }, by)),
    ...(await store.all(hours)),
    ...(search.until === undefined ? [] : await countEntries(store, { ...search, since: end * HOUR }, by)),
  ];
}

async function countEntries(store: Store, search: Search, by: Grouping): Promise<Counted[]> {
  const lead = await shortestLead(store, search);
  const columns = [...by, 'decision'].map((column) => `entry.${column}` as 'entry.decision');
  const counted = query((db) =>
    entriesMatching(db, search, lead)
      .select(({ fn }) => [...columns, fn.count<number>('entry.id').distinct().as('count')])
      .groupBy(columns)
      .$castTo<Counted>(),
  );
  return store.all(counted);
}

const none = () => ({ allow: 0, ask: 0, deny: 0, ran: 0, despite: 0, stopped: { ask: 0, deny: 0 } });

function addTo(sum: ReturnType<typeof none>, fate: string, count: number): void {
  const { outcome, ran, despite, stopped } = readFate(fate);
  sum[outcome] += count;
  if (ran) sum.ran += count;
  if (despite) sum.despite += count;
  if (stopped && outcome !== 'allow') sum.stopped[outcome] += count;
}

export async function summarize({ store, auditIndex }: ReviewParts, filter: AuditFilter): Promise<Summary> {
  await auditIndex.catchUp(filter.agents);
  const search = await searchOf(store, { ...filter, type: ['decision'] });
  const total = none();
  const reasons = new Map<string, number>();
  const tools = new Map<string, typeof total>();
  const hours = new Map<number, typeof total>();

  for (const { tool, decision, count, ...row } of await countsOf(store, search, ['tool', 'reasons'])) {
    for (const code of JSON.parse(row.reasons)) reasons.set(code, (reasons.get(code) ?? 0) + count);
    for (const sum of [total, entryOf(tools, tool, none)]) addTo(sum, decision, count);
  }
  for (const { hour, decision, count } of await countsOf(store, search, ['hour']))
    addTo(entryOf(hours, hour, none), decision, count);

  return {
    ...total,
    reasons: Array.from(reasons, ([code, count]) => ({ code, count })).sort((a, b) => b.count - a.count),
    tools: Array.from(tools, ([tool, sum]) => ({ tool, ...sum })).sort(
      (a, b) => b.ask + b.deny - a.ask - a.deny || b.allow - a.allow,
    ),
    hours: [...hours].sort(([a], [b]) => a - b).map(([hour, sum]) => ({ at: toIso(hour * HOUR), ...sum })),
  };
}
