import { sql } from 'kysely';
import { type AuditRow, toRecord } from '../log/read.js';
import { claimSpan, lengthOf, readSpans, type Span, unreadSpans } from '../log/spans.js';
import { type AuditRecord, ranAtOnce } from '../schema/audit.js';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { retryOnConflict, type Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { Agents } from '../util/agents.js';
import { entryOf } from '../util/maps.js';
import { hourOf, toIso } from '../util/time.js';
import { fateOf, ranMarkOf } from './ran.js';
import { refilingsFor } from './refiling.js';
import { TERM_KINDS, termsOf } from './terms.js';

const READER = 'index';

/** A batch is one write, and on SQLite no check is answered during it. */
const RECORDS_A_BATCH = 1000;

const insertEntries = bulkInsert(
  'audit_entries',
  ['id', 'agent', 'type', 'session', 'tool', 'decision', 'reasons'],
  ['hour'],
);
const insertTerms = bulkInsert('audit_terms', ['kind', 'term', 'id'], ['ran']);

const addCount = statement((db, { hour, agent, tool, decision, reasons, count }: Tables['audit_counts']) =>
  db
    .insertInto('audit_counts')
    .values({ hour, agent, tool, decision, reasons, count })
    .onConflict((taken) =>
      taken
        .columns(['hour', 'agent', 'tool', 'decision', 'reasons'])
        .doUpdateSet({ count: sql`audit_counts.count + excluded.count` }),
    ),
);

/** Fills the tables by which the log is searched. It follows the log, so that a check's commit stays an append. */
export class AuditIndex {
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: Store) {}

  /** What is left to index of these agents' chains. */
  backlog(agents: Agents): Promise<Span[]> {
    return unreadSpans(this.store, READER, agents);
  }

  /** Indexes all that was in these agents' chains when it was called. */
  async catchUp(agents: Agents): Promise<void> {
    for (const span of await this.backlog(agents)) {
      for (let left = lengthOf([span]); left > 0; ) left = await this.indexBatch(span);
    }
  }

  /** Indexes the next records of an agent's chain, up to `to` at most. Gives how many are left. */
  indexBatch({ agent, to }: Span): Promise<number> {
    const done = this.#turn.then(() =>
      retryOnConflict(async () => {
        const [{ from } = { from: to }] = await this.backlog(Agents.only(agent));
        if (from >= to) return 0;
        const batch = { agent, from, to: Math.min(to, from + RECORDS_A_BATCH) };
        const records: AuditRecord[] = [];
        for await (const rows of readSpans(this.store, [batch])) records.push(...rows.flatMap(indexable));
        const refilings = await refilingsFor(this.store, records);
        await this.store.write([claimSpan(READER, batch), ...writesFor(records), ...refilings]);
        return to - batch.to;
      }),
    );
    this.#turn = done.catch(() => {});
    return done;
  }
}

/** A damaged record must not hide those after it. Verification reports it. */
function indexable({ id, agent, at, type, record, hash }: AuditRow): AuditRecord[] {
  const fields = toRecord({ record, body: null, hash });
  return fields ? [Object.assign(fields, { id, agent, type, at: toIso(at) })] : [];
}

type Entry = Tables['audit_entries'];

function writesFor(records: AuditRecord[]): Query[] {
  const entries: Entry[] = [];
  const terms: Tables['audit_terms'][] = [];
  const counts = new Map<string, Tables['audit_counts']>();
  const text = (field: unknown): string => (typeof field === 'string' ? storable(field) : '');
  const count = ({ hour, agent, tool, decision, reasons }: Entry): void => {
    const newCount = () => ({ hour, agent, tool, decision, reasons, count: 0 });
    entryOf(counts, `${hour}\n${tool}\n${decision}\n${reasons}`, newCount).count++;
  };

  for (const record of records) {
    const { id, agent, type } = record;
    const [tool, outcome, hour] = [text(record.tool), text(record.decision), hourOf(Date.parse(record.at))];
    const decision = outcome && fateOf(outcome, ranAtOnce(record));
    const found = termsOf(record);
    const reasons = JSON.stringify([...found.reason].sort());
    const entry = { id, agent, type, session: text(record.session), tool, decision, reasons, hour };
    entries.push(entry);
    const ran = ranMarkOf(decision);
    for (const kind of TERM_KINDS) for (const term of found[kind]) terms.push({ kind, term, id, ran });
    if (decision) count(entry);
  }
  return [insertEntries(entries), insertTerms(terms), ...[...counts.values()].map(addCount)];
}
