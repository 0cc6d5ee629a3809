import { setImmediate as nextTurn } from 'node:timers/promises';
import { type AuditRow, auditRowsOf } from '../log/read.js';
import { lengthOf, readSpans, type Span, wholeChains } from '../log/spans.js';
import type { Position } from '../schema/audit.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { type Page, pageOf, pagesOf } from '../util/pages.js';
import type { AuditFilter } from './filter.js';
import type { ReviewParts } from './parts.js';
import { entriesMatching, type Search, searchLog, searchOf, shortestList } from './search.js';

/** Runs of JSON lines, and about how many lines there will be. */
export interface Export {
  total: number;
  chunks: AsyncIterable<string>;
}

const RECORDS_A_TURN = 500;

/** The stored text goes out unparsed, so that a damaged record is exported as it is. */
export function lineOf({ record, body, hash }: Pick<AuditRow, 'record' | 'body' | 'hash'>): string {
  return `${record.slice(0, -1)}${body === null ? '' : `,"args":${body}`},"hash":${JSON.stringify(hash)}}\n`;
}

/** Whole chains one after another, which can be verified. With a filter beyond `agents`, its matches in time order. */
export async function exportOf(app: ReviewParts, filter: AuditFilter): Promise<Export> {
  const { agents, ...rest } = filter;
  if (Object.values(rest).some((given) => given !== undefined)) {
    await app.auditIndex.catchUp(agents);
    const search = searchOf(filter);
    const list = await shortestList(app.store, search);
    const counting = query((db) =>
      entriesMatching(db, search, list).select(({ fn }) => fn.count<number>('entry.id').distinct().as('total')),
    );
    return { total: (await app.store.all(counting))[0]?.total ?? 0, chunks: matches(app.store, search) };
  }

  const spans = await wholeChains(app.store, agents);
  async function* chunks(): AsyncGenerator<string> {
    for await (const rows of readSpans(app.store, spans)) yield rows.map(lineOf).join('');
  }
  return { total: lengthOf(spans), chunks: chunks() };
}

async function* matches(store: Store, search: Search): AsyncGenerator<string> {
  const pageAfter = async (above?: string): Promise<Page<string>> =>
    pageOf(await searchLog(store, { ...search, above }, 'asc', RECORDS_A_TURN + 1), RECORDS_A_TURN, (id) => id);
  for await (const { items } of pagesOf(pageAfter)) {
    yield (await auditRowsOf(store, items)).map(lineOf).join('');
    await nextTurn();
  }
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
  const matching = (rows: AuditRow[]) => {
    const list = { table: 'audit_entries', column: 'id', keys: rows.map(({ id }) => id) } as const;
    return store.all(query((db) => entriesMatching(db, searchOf(filter), list).select('entry.id')));
  };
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
        const ids = new Set(rows.length > 0 ? (await matching(rows)).map(({ id }) => id) : []);
        yield rows
          .filter(({ id }) => ids.has(id))
          .map(lineOf)
          .join('');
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
