import type { Visible } from '../auth/access.js';
import type { RecallInfo } from '../schema/memory-answers.js';
import type { RecallFilter } from '../schema/memory-requests.js';
import { ofAgents } from '../store/agents.js';
import { type Query, query } from '../store/query.js';
import { insertInto, selectByIds } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { pageOf } from '../util/pages.js';
import { toIso } from '../util/time.js';

const insertRecall = insertInto('recalls', ['id', 'agent', 'session', 'role', 'at', 'query', 'records']);

const insertRead = insertInto('record_reads', ['record', 'recall', 'agent', 'session', 'at']);

export const recallsAmong = selectByIds('recalls');

export function logRecall(recall: RecallInfo): Query[] {
  const { id, agent, session, records } = recall;
  const at = Date.parse(recall.at);
  return [
    insertRecall({ ...recall, at, query: recall.query ?? null, records: JSON.stringify(records) }),
    ...Array.from(new Set(records), (record) => insertRead({ record, recall: id, agent, session, at })),
  ];
}

export function describeRecall(row: Tables['recalls']): RecallInfo {
  return { ...row, at: toIso(row.at), query: row.query ?? undefined, records: JSON.parse(row.records) };
}

/** Newest first. */
export async function listRecalls(
  store: Store,
  { agents, session, record, cursor, limit }: Visible<RecallFilter>,
): Promise<{ recalls: RecallInfo[]; next?: string | undefined }> {
  const rows = await store.all(
    query((db) => {
      let select = db
        .selectFrom('recalls')
        .selectAll()
        .where(ofAgents(agents))
        .where(({ and }) => and({ session }));
      if (cursor !== undefined) select = select.where('id', '<', cursor);
      if (record !== undefined)
        select = select.where('id', 'in', db.selectFrom('record_reads').select('recall').where('record', '=', record));
      return select.orderBy('id', 'desc').limit(limit + 1);
    }),
  );
  const { items, next } = pageOf(rows, limit, ({ id }) => id);
  return { recalls: items.map(describeRecall), next };
}
