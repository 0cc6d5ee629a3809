import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { type AuditRow, toRecord } from '../log/read.js';
import {
  batchesOf,
  claimSpan,
  lengthOf,
  readSpans,
  rowsOf,
  type Span,
  stillUnread,
  unreadSpans,
} from '../log/spans.js';
import { type AuditRecord, letRunBy, ranAtOnce } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { retryOnConflict, type Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { Agents } from '../util/agents.js';
import { entryOf } from '../util/maps.js';
import { hourOf, toIso } from '../util/time.js';
import { fateOf, ranAmong, ranMarkOf } from './ran.js';
import { refilingsFor } from './refiling.js';
import { TERM_KINDS, termsOf } from './terms.js';

const READER = 'index';

/** A batch is one write, and on SQLite no check is answered during it. */
const RECORDS_A_BATCH = 400;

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

  /**
   * Indexes all that was in these agents' chains when it was called, and gives how much that was. It takes as much of
   * the thread as requests do. A record is indexed faster than it is made, so no load can outrun it.
   */
  async catchUp(agents: Agents, signal?: AbortSignal): Promise<number> {
    const backlog = await unreadSpans(this.store, READER, agents);
    let pauseAt = 0;
    for (const batch of batchesOf(backlog, RECORDS_A_BATCH)) {
      signal?.throwIfAborted();
      const indexed = this.#turn.then(() => retryOnConflict(() => this.#index(batch)));
      this.#turn = indexed.catch(() => {});
      await indexed;
      const pausedAt = performance.now();
      if (pausedAt < pauseAt) continue;
      await nextTurn();
      pauseAt = 2 * performance.now() - pausedAt;
    }
    return lengthOf(backlog);
  }

  /** Whether a call got a yes at a host's prompt. It reads only what came after the call, and waits for no indexing. */
  async gotYes({ id, agent, seq }: Decision): Promise<boolean> {
    const backlog = await unreadSpans(this.store, READER, Agents.only(agent));
    if ((await ranAmong(this.store, [id])).size > 0) return true;
    const later = backlog.map((span) => ({ ...span, from: Math.max(span.from, seq) }));
    for await (const rows of readSpans(this.store, later))
      if (rows.some((row) => row.type === 'host_answer' && letRunBy(toRecord(row) ?? {}) === id)) return true;
    return false;
  }

  /** Another query or sidecar may have indexed a part of `batch` meanwhile. */
  async #index(batch: Span[]): Promise<void> {
    const spans = await stillUnread(this.store, READER, batch);
    if (spans.length === 0) return;
    const records = (await rowsOf(this.store, spans)).flatMap(indexable);
    const refilings = await refilingsFor(this.store, records);
    await this.store.write([...spans.map((span) => claimSpan(READER, span)), ...writesFor(records), ...refilings]);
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
    entryOf(counts, `${hour}\n${agent}\n${tool}\n${decision}\n${reasons}`, newCount).count++;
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
