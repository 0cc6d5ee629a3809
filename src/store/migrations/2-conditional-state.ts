import { sql } from 'kysely';
import { type Query, rawQuery } from '../query.js';
import type { Store } from '../store.js';
import { addColumns, createIndex, createTables, type Migration, step } from './steps.js';

const DAY = 86_400_000;

/** Adds what tells who made a key or token, what a call has paid, and how a refused call was answered. */
export const conditionalState: Migration = async (store) => [
  ...addColumns(store, 'keys', { enrolled_by: 'text?', signatures: 'integer' }),
  ...addColumns(store, 'tokens', { made_by: 'text?' }),
  ...addColumns(store, 'grants', { ends_with: 'text?' }),
  ...addColumns(store, 'calls', { paid: 'text', running: 'integer', shared: 'integer' }),
  ...addColumns(store, 'requests', { answered: 'integer', rejected_at: 'integer?', repeats: 'integer' }),
  ...createTables(store, { sealed_calls: { columns: { hash: 'text', sealed: 'text', at: 'integer' }, key: ['hash'] } }),
  createIndex('events', ['at'], sql`text is not null`),
  createIndex('recalls', ['at'], sql`query is not null`),
  step((db) => db.schema.dropTable('payments')),
  step((db) => db.schema.alterTable('cursors').dropColumn('mover')),
  rawQuery(sql`delete from cursors where reader = 'event texts'`),
  rawQuery(sql`update deliveries set id = 'webhook:' || id`),
  rawQuery(sql`update tokens set made_by = 'unknown'`),
  rawQuery(sql`update calls set running = 1 where state = 'allowed'`),
  rawQuery(sql`update calls set running = 2, shared = 1, state = 'refused' where state = 'unsure'`),
  ...(await enrollments(store)),
  ...(await unfiledRequests(store)),
  rawQuery(sql`
    update requests set rejected_at = (select at from audit where id = requests.decision) where status = 'rejected'`),
  // The place of an answer was not kept. It lies after every refusal that it answered.
  rawQuery(sql`
    update requests set answered = coalesce((select seq from audit where id = requests.decision), opened)
    where status <> 'pending'`),
];

/** A damaged record is passed over. Verification reports it. */
function fieldsOf({ record }: { record: string }) {
  try {
    return JSON.parse(record) ?? {};
  } catch {
    return {};
  }
}

async function enrollments(store: Store): Promise<Query[]> {
  const rows = await store.all(
    rawQuery(sql<{ record: string }>`select record from audit where agent = '' and type = 'key_enrolled'`),
  );
  return rows
    .map(fieldsOf)
    .filter(({ endorser }) => endorser && endorser !== 'recovery')
    .map(({ key, endorser }) => rawQuery(sql`update keys set enrolled_by = ${endorser} where id = ${key}`));
}

/** Version 1 made the queue from the log, some time later. This files what it had not reached of its last day. */
async function unfiledRequests(store: Store): Promise<Query[]> {
  const [newest] = await store.all(rawQuery(sql<{ at: number }>`select at from audit order by id desc limit 1`));
  const since = (Math.min(newest?.at ?? Infinity, Date.now()) - DAY).toString(36).padStart(9, '0');
  const rows = await store.all(
    rawQuery(sql<{ record: string }>`
      select record from audit
      where id > ${since}
        and seq > coalesce((select seq from cursors where reader = 'index' and cursors.agent = audit.agent), 0)
        and (type in ('approval', 'rejection', 'host_answer') or (type = 'decision' and record like '%"reasons":[{%'))
      order by agent, seq`),
  );
  return rows.map(fieldsOf).flatMap(({ id, agent, seq, type, callHash, enforced, reasons, grant, approved }) => {
    const hash = grant?.approves?.call ?? callHash;
    if (typeof hash !== 'string') return [];
    const latest = sql`hash = ${hash} and opened = (select max(opened) from requests where hash = ${hash})`;
    if (type !== 'decision') {
      const status = type === 'approval' || approved ? 'approved' : 'rejected';
      return rawQuery(sql`update requests set status = ${status}, approval = ${grant?.id ?? null} where ${latest}`);
    }
    const isFinal = ({ decision, code, rule }: Record<string, unknown>): boolean =>
      decision === 'deny' && (code !== 'untrusted_origin' || rule === true);
    if (!enforced || reasons.some(isFinal)) return [];
    return [
      rawQuery(sql`update requests set decision = ${id} where ${latest} and status = 'pending'`),
      rawQuery(sql`
        insert into requests (hash, opened, agent, decision, status)
        select ${hash}, cast(${seq} as bigint), ${agent}, ${id}, 'pending'
        where not exists (select 1 from requests where ${latest} and status = 'pending')`),
    ];
  });
}
