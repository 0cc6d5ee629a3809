import { setImmediate as nextTurn } from 'node:timers/promises';
import { type AuditRow, auditRowsOf, toRecord } from '../log/read.js';
import { lengthOf, readSpans, type Span, wholeChains } from '../log/spans.js';
import { letRunBy, type Position } from '../schema/audit.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { type Page, pageOf, pagesOf } from '../util/pages.js';
import { runsOf } from '../util/slices.js';
import type { AuditFilter } from './filter.js';
import type { ReviewParts } from './parts.js';
import { ranAmong } from './ran.js';
import { entriesMatching, leadOf, type Search, searchLog, searchOf, shortestLead } from './search.js';

/** Runs of JSON lines, and about how many lines there will be. */
export interface Export {
  total: number;
  chunks: AsyncIterable<string>;
}

const RECORDS_A_TURN = 500;
/** A search of a whole domain reads its range anew for each page. */
const IDS_A_SEARCH = 10_000;

/** The stored text goes out unparsed, so that a damaged record is exported as it is. */
export function lineOf({ record, body, hash }: Pick<AuditRow, 'record' | 'body' | 'hash'>, ran?: boolean): string {
  const added = (body === null ? '' : `,"args":${body}`) + (ran === undefined ? '' : `,"ran":${ran}`);
  return `${record.slice(0, -1)}${added},"hash":${JSON.stringify(hash)}}\n`;
}

async function linesOf(store: Store, rows: AuditRow[]): Promise<string> {
  const ran = await ranAmong(
    store,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => lineOf(row, row.type === 'decision' ? ran.has(row.id) : undefined)).join('');
}

/** Whole chains one after another, which can be verified. With a filter beyond `agents`, its matches in time order. */
export async function exportOf(app: ReviewParts, filter: AuditFilter): Promise<Export> {
  const { agents, ...rest } = filter;
  if (Object.values(rest).some((given) => given !== undefined)) {
    await app.auditIndex.catchUp(agents);
    const search = await searchOf(app.store, filter);
    const lead = await shortestLead(app.store, search);
    const counting = query((db) =>
      entriesMatching(db, search, lead).select(({ fn }) => fn.count<number>('entry.id').distinct().as('total')),
    );
    return { total: (await app.store.all(counting))[0]?.total ?? 0, chunks: matches(app.store, search) };
  }

  const spans = await wholeChains(app.store, agents);
  await app.auditIndex.catchUp(agents);
  async function* chunks(): AsyncGenerator<string> {
    for await (const rows of readSpans(app.store, spans)) yield await linesOf(app.store, rows);
  }
  return { total: lengthOf(spans), chunks: chunks() };
}

async function* matches(store: Store, search: Search): AsyncGenerator<string> {
  const pageAfter = async (above?: string): Promise<Page<string>> =>
    pageOf(await searchLog(store, { ...search, above }, 'asc', IDS_A_SEARCH + 1), IDS_A_SEARCH, (id) => id);
  for await (const { items } of pagesOf(pageAfter)) {
    for (const ids of runsOf(items, RECORDS_A_TURN)) {
      yield await linesOf(store, await auditRowsOf(store, ids));
      await nextTurn();
    }
  }
}

async function matchesAmong(store: Store, filter: AuditFilter, rows: AuditRow[]): Promise<AuditRow[]> {
  if (rows.length === 0) return [];
  const search = await searchOf(store, filter);
  const lead = leadOf({ column: 'id', keys: rows.map(({ id }) => id) }, search);
  const found = await store.all(query((db) => entriesMatching(db, search, lead).select('entry.id')));
  const ids = new Set(found.map(({ id }) => id));
  return rows.filter(({ id }) => ids.has(id));
}

/** A call that waited at a host's prompt takes the place of its yes, since that is when it ran. */
async function asTheyRan(store: Store, rows: AuditRow[]): Promise<AuditRow[]> {
  const ids = rows.flatMap((row) => {
    const record = toRecord(row);
    return !record || (record.decision === 'ask' && record.enforced) ? [] : (letRunBy(record) ?? row.id);
  });
  return auditRowsOf(store, ids);
}

const QUIET_POLLS = 100;

const headsOf = (spans: Span[]): Position => spans.map(({ agent, to }) => ({ agent, seq: to }));
const positionLine = (position: Position): string => `${JSON.stringify({ position })}\n`;

/**
 * The matching records that are written from now on, for as long as `pause` gives true. It goes by each chain's
 * places and not by time, so it misses nothing that another sidecar commits late.
 *
 * @param resuming With it, lines of `{"position": …}` tell the chains that have moved, and it can start `after` those.
 */
export async function follow(
  { store, auditIndex }: ReviewParts,
  filter: AuditFilter,
  pause: () => Promise<boolean>,
  resuming?: { after?: Position | undefined },
): Promise<AsyncIterable<string>> {
  const start = resuming?.after ?? headsOf(await wholeChains(store, filter.agents));
  const seen = new Map(start.map(({ agent, seq }) => [agent, seq]));
  async function* chunks(): AsyncGenerator<string> {
    if (resuming) yield positionLine(start);
    for (let polls = 0; await pause(); polls++) {
      const spans = (await wholeChains(store, filter.agents)).map((span) => ({
        ...span,
        from: seen.get(span.agent) ?? 0,
      }));
      await auditIndex.catchUp(filter.agents);
      for await (const rows of readSpans(store, spans)) {
        const candidates = filter.ran ? await asTheyRan(store, rows) : rows;
        yield await linesOf(store, await matchesAmong(store, filter, candidates));
      }
      const moved = headsOf(spans.filter(({ from, to }) => from !== to));
      for (const { agent, seq } of moved) seen.set(agent, seq);
      if (resuming && moved.length > 0) yield positionLine(moved);
      // A blank line keeps the connection from timing out.
      if (polls % QUIET_POLLS === 0) yield '\n';
    }
  }
  return chunks();
}
