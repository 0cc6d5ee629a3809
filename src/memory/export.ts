import type { ExportEntry } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import { query } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { Agents } from '../util/agents.js';
import { type Page, pageOf, pagesOf } from '../util/pages.js';
import type { MemoryParts } from './parts.js';
import { describeRecall } from './recall-log.js';
import { describeRecord, type RecordRow, recordDetailOf, selectRecords } from './rows.js';
import { listSuspensions } from './suspensions.js';

const PAGE = 500;

/** All of an agent's memory, oldest first: records in every state, recalls, and then quarantines and a freeze. */
export async function* exportMemory({ store, clock }: MemoryParts, agent: string): AsyncGenerator<ExportEntry> {
  const pageOfRecords = async (after = '0'): Promise<Page<RecordRow>> => {
    const rows = query((db) =>
      selectRecords(db)
        .where('agent', '=', agent)
        .where('serial', '>', Number(after))
        .orderBy('serial')
        .limit(PAGE + 1),
    );
    return pageOf(await store.all(rows), PAGE, ({ serial }) => String(serial));
  };
  for await (const { items } of pagesOf(pageOfRecords)) {
    for (const row of items) {
      // Quarantine and expiry are worked out again from the other entries.
      const record = { ...describeRecord(row, clock()), status: row.state as RecordInfo['status'] };
      yield { record, jwt: recordDetailOf(row).jwt };
    }
  }

  const pageOfRecalls = async (after = '\n'): Promise<Page<Tables['recalls']>> => {
    const [session = '', id = ''] = after.split('\n');
    const rows = query((db) =>
      db
        .selectFrom('recalls')
        .selectAll()
        .where('agent', '=', agent)
        .where(({ eb, refTuple, tuple }) => eb(refTuple('session', 'id'), '>', tuple(session, id)))
        .orderBy('session')
        .orderBy('id')
        .limit(PAGE + 1),
    );
    return pageOf(await store.all(rows), PAGE, (last) => `${last.session}\n${last.id}`);
  };
  for await (const { items } of pagesOf(pageOfRecalls)) for (const row of items) yield { recall: describeRecall(row) };
  for (const stop of await listSuspensions(store, Agents.only(agent))) yield { stop };
}
