import type { Summary } from '../schema/audit.js';
import { type Outcome, outcomeSchema } from '../schema/verdict.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { entryOf } from '../util/maps.js';
import { FOREVER, HOUR, hourOf, toIso } from '../util/time.js';
import type { AuditFilter } from './filter.js';
import type { ReviewParts } from './parts.js';
import { entriesMatching, searchOf, shortestList } from './search.js';

type Count = Omit<Tables['audit_counts'], 'agent'>;

/** The matching decisions by hour, tool and outcome: in all under the empty reason, and then under each reason. */
async function countsOf(store: Store, filter: AuditFilter): Promise<Count[]> {
  const { since = 0, until = FOREVER, agent, tool, decision } = filter;
  const [first, end] = [Math.ceil(since / HOUR), hourOf(until)];
  if (filter.session || filter.value || filter.reason || first >= end) return countEntries(store, filter);

  // Whole hours are counted already, so only the two ends of the period are read.
  const hours = query((db) =>
    db
      .selectFrom('audit_counts')
      .selectAll()
      .where('hour', '>=', first)
      .where('hour', '<', end)
      .where(({ and }) => and({ agent, tool }))
      .where('decision', 'in', decision ?? outcomeSchema.options),
  );
  return [
    ...(await countEntries(store, { ...filter, since, until: first * HOUR })),
    ...(await store.all(hours)),
    ...(filter.until === undefined ? [] : await countEntries(store, { ...filter, since: end * HOUR })),
  ];
}

async function countEntries(store: Store, filter: AuditFilter): Promise<Count[]> {
  const search = searchOf({ ...filter, type: ['decision'] });
  const list = await shortestList(store, search);
  const codes = await store.all(query((db) => db.selectFrom('audit_counts').select('reason').distinct()));
  const counted = query((db, { each }) =>
    entriesMatching(db, search, list)
      .crossJoin(
        each(
          codes.map(({ reason }) => reason),
          'text',
        ).as('code'),
      )
      .where(({ or, and, eb, exists, selectFrom }) => {
        const terms = selectFrom('audit_terms').select('id').where('kind', '=', 'reason');
        const hasReason = exists(terms.whereRef('term', '=', 'code.value').whereRef('id', '=', 'entry.id'));
        return or([eb('code.value', '=', ''), and([eb('entry.decision', '!=', 'allow'), hasReason])]);
      })
      .select(({ fn }) => [
        'entry.hour',
        'entry.tool',
        'entry.decision',
        'code.value as reason',
        fn.count<number>('entry.id').distinct().as('count'),
      ])
      .groupBy(['entry.hour', 'entry.tool', 'entry.decision', 'code.value']),
  );
  return store.all(counted);
}

export async function summarize({ store, auditIndex }: ReviewParts, filter: AuditFilter): Promise<Summary> {
  await auditIndex.catchUp(filter.agent);
  const none = () => ({ allow: 0, ask: 0, deny: 0 });
  const total = none();
  const reasons = new Map<string, number>();
  const tools = new Map<string, typeof total>();
  const hours = new Map<number, typeof total>();

  for (const { hour, tool, decision, reason, count } of await countsOf(store, filter)) {
    if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + count);
    else
      for (const sum of [total, entryOf(tools, tool, none), entryOf(hours, hour, none)])
        sum[decision as Outcome] += count;
  }
  return {
    ...total,
    reasons: Array.from(reasons, ([code, count]) => ({ code, count })).sort((a, b) => b.count - a.count),
    tools: Array.from(tools, ([tool, sum]) => ({ tool, ...sum })).sort(
      (a, b) => b.ask + b.deny - a.ask - a.deny || b.allow - a.allow,
    ),
    hours: [...hours].sort(([a], [b]) => a - b).map(([hour, sum]) => ({ at: toIso(hour * HOUR), ...sum })),
  };
}
