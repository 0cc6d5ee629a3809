import type { Summary } from '../schema/audit.js';
import { type Outcome, outcomeSchema } from '../schema/verdict.js';
import { ofAgents } from '../store/agents.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { entryOf } from '../util/maps.js';
import { FOREVER, HOUR, hourOf, toIso } from '../util/time.js';
import type { AuditFilter } from './filter.js';
import type { ReviewParts } from './parts.js';
import { entriesMatching, searchOf, shortestList } from './search.js';

type Counted = Omit<Tables['audit_counts'], 'agent'>;
type Grouping = readonly (keyof Counted)[];

/** The matching decisions, counted by their outcome and the columns `by`. */
async function countsOf(store: Store, filter: AuditFilter, by: Grouping): Promise<Counted[]> {
  const { since = 0, until = FOREVER, agents, tool, decision } = filter;
  const [first, end] = [Math.ceil(since / HOUR), hourOf(until)];
  if (filter.session || filter.value || filter.reason || first >= end) return countEntries(store, filter, by);

  // Whole hours are counted already, so only the two ends of the period are read.
  const hours = query((db) =>
    db
      .selectFrom('audit_counts')
      .select(({ fn }) => [...by, 'decision', fn.sum<number>('count').as('count')])
      .where('hour', '>=', first)
      .where('hour', '<', end)
      .where(ofAgents(agents))
      .where(({ and }) => and({ tool }))
      .where('decision', 'in', decision ?? outcomeSchema.options)
      .groupBy([...by, 'decision']),
  );
  return [
    ...(await countEntries(store, { ...filter, since, until: first * HOUR }, by)),
    ...(await store.all(hours)),
    ...(filter.until === undefined ? [] : await countEntries(store, { ...filter, since: end * HOUR }, by)),
  ];
}

async function countEntries(store: Store, filter: AuditFilter, by: Grouping): Promise<Counted[]> {
  const search = searchOf({ ...filter, type: ['decision'] });
  const list = await shortestList(store, search);
  const columns = [...by, 'decision'].map((column) => `entry.${column}` as 'entry.decision');
  const counted = query((db) =>
    entriesMatching(db, search, list)
      .select(({ fn }) => [...columns, fn.count<number>('entry.id').distinct().as('count')])
      .groupBy(columns)
      .$castTo<Counted>(),
  );
  return store.all(counted);
}

export async function summarize({ store, auditIndex }: ReviewParts, filter: AuditFilter): Promise<Summary> {
  await auditIndex.catchUp(filter.agents);
  const none = () => ({ allow: 0, ask: 0, deny: 0 });
  const total = none();
  const reasons = new Map<string, number>();
  const tools = new Map<string, typeof total>();
  const hours = new Map<number, typeof total>();

  for (const { tool, decision, count, ...row } of await countsOf(store, filter, ['tool', 'reasons'])) {
    for (const code of JSON.parse(row.reasons)) reasons.set(code, (reasons.get(code) ?? 0) + count);
    for (const sum of [total, entryOf(tools, tool, none)]) sum[decision as Outcome] += count;
  }
  for (const { hour, decision, count } of await countsOf(store, filter, ['hour']))
    entryOf(hours, hour, none)[decision as Outcome] += count;

  return {
    ...total,
    reasons: Array.from(reasons, ([code, count]) => ({ code, count })).sort((a, b) => b.count - a.count),
    tools: Array.from(tools, ([tool, sum]) => ({ tool, ...sum })).sort(
      (a, b) => b.ask + b.deny - a.ask - a.deny || b.allow - a.allow,
    ),
    hours: [...hours].sort(([a], [b]) => a - b).map(([hour, sum]) => ({ at: toIso(hour * HOUR), ...sum })),
  };
}
