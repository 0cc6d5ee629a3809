import { sql } from 'kysely';
import { AuditIndex } from '../../review/audit-index.js';
import { toTerm } from '../../review/terms.js';
import { statement } from '../../store/query.js';
import { deleteBy, updateBy } from '../../store/statements.js';
import type { Store } from '../../store/store.js';
import { Agents } from '../../util/agents.js';
import { valueOfKey } from '../../util/domain-first.js';
import { idAt } from '../../util/ids.js';

const READINGS_A_STEP = 50;
const SIGHTINGS_A_STEP = 500;

const readingsBefore = statement((db, p: { id: string }) =>
  db
    .selectFrom('readings')
    .selectAll()
    .where('recent', '=', sql.lit(1))
    .where('event', '<', p.id)
    .limit(READINGS_A_STEP),
);

const sightingsAfter = statement((db, p: { agent: string; event: string; value: string }) =>
  db
    .selectFrom('sightings')
    .selectAll()
    .where('event', '=', p.event)
    .where('agent', '=', p.agent)
    .where('value', '>', p.value)
    .orderBy('value')
    .limit(SIGHTINGS_A_STEP),
);

const anyUse = statement((db, p: { agent: string; value: string; term: string }) =>
  db.selectNoFrom(sql`1`.as('used')).where(sql<boolean>`
    exists (select 1 from audit_terms where kind = 'value' and term = ${p.term}) or
    exists (select 1 from record_links where kind = 'value' and value = ${p.value} and agent = ${p.agent})`),
);

const removeSighting = deleteBy('sightings', 'agent', 'value', 'event');
const changeReading = updateBy('readings', ['agent', 'number'], ['recent']);

/** Drops the sightings in what was read before `time`, but for the values that a call, a grant or a memory record has named. */
export async function dropUnusedSightings(store: Store, time: number, rest: () => Promise<void>): Promise<void> {
  const index = new AuditIndex(store);
  for (; ; await rest()) {
    const readings = await store.all(readingsBefore({ id: idAt(time) }));
    if (readings.length === 0) return;
    await index.catchUp(Agents.all);
    for (const reading of readings) await dropOf(store, reading, rest);
    await store.write(readings.map((reading) => changeReading({ ...reading, recent: 0 })));
  }
}

async function dropOf(
  store: Store,
  reading: { agent: string; event: string },
  rest: () => Promise<void>,
): Promise<void> {
  for (let value = ''; ; ) {
    const rows = await store.all(sightingsAfter({ ...reading, value }));
    const last = rows.at(-1);
    if (!last) return;
    const uses = await store.read(rows.map((row) => anyUse({ ...row, term: toTerm('value', valueOfKey(row.value)) })));
    await store.write(rows.filter((_, index) => uses[index]?.length === 0).map(removeSighting));
    value = last.value;
    await rest();
  }
}
