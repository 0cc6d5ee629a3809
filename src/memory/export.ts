import type { ExportEntry } from '../schema/memory-answers.js';
import type { RecordInfo } from '../schema/memory-record.js';
import { type Query, query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { MemoryParts } from './parts.js';
import { describeRecall } from './recall-log.js';
import { describeRecord, type RecordRow, recordDetailOf, selectRecords } from './rows.js';
import { listSuspensions } from './suspensions.js';

const PAGE = 500;

/** All of an agent's memory, oldest first: records in every state, recalls, and then quarantines and a freeze. */
export async function* exportMemory({ store, clock }: MemoryParts, agent: string): AsyncGenerator<ExportEntry> {
  const records = (last?: RecordRow) =>
    query((db) =>
      selectRecords(db)
        .where('agent', '=', agent)
        .where('serial', '>', last?.serial ?? 0)
        .orderBy('serial')
        .limit(PAGE),
    );
  for await (const row of rowsAfter(store, records)) {
    // Quarantine and expiry are worked out again from the other entries.
    yield {
      record: { ...describeRecord(row, clock()), status: row.state as RecordInfo['status'] },
      jwt: recordDetailOf(row).jwt,
    };
  }
  const recalls = (last?: Tables['recalls']) =>
    query((db) =>
      db
        .selectFrom('recalls')
        .selectAll()
        .where('agent', '=', agent)
        .where(({ eb, refTuple, tuple }) =>
          eb(refTuple('session', 'id'), '>', tuple(last?.session ?? '', last?.id ?? '')),
        )
        .orderBy('session')
        .orderBy('id')
        .limit(PAGE),
    );
  for await (const row of rowsAfter(store, recalls)) yield { recall: describeRecall(row) };
  for (const stop of await listSuspensions(store, agent)) yield { stop };
}

async function* rowsAfter<Item>(store: Store, after: (last?: NoInfer<Item>) => Query<Item>): AsyncGenerator<Item> {
  for (let page = await store.all(after()); page.length > 0; page = await store.all(after(page.at(-1)))) yield* page;
}
