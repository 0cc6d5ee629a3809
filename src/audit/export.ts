import { setImmediate as nextTurn } from 'node:timers/promises';
import type { App } from '../app.js';
import { lengthOf, readSpans, wholeChains } from './chains.js';
import { type Filter, facetFor, matcherOf, rangeOf } from './filter.js';
import { type Row, toRecord } from './record.js';
import { search } from './search.js';
import { countsOf } from './summary.js';

type Parts = Pick<App, 'store' | 'auditQueries'>;

/** Runs of JSON lines, and about how many lines there will be. */
export interface Export {
  total: number;
  chunks: AsyncIterable<string>;
}

const RECORDS_A_TURN = 500;

/** The stored text goes out unparsed, so that a damaged record is exported as it is. */
function lineOf({ record, body, hash }: Pick<Row, 'record' | 'body' | 'hash'>): string {
  return `${record.slice(0, -1)}${body === null ? '' : `,"args":${body}`},"hash":${JSON.stringify(hash)}}\n`;
}

/** Whole chains one after another, which can be verified. With a filter beyond `agent`, its matches in time order. */
export async function exportOf(app: Parts, filter: Filter): Promise<Export> {
  const { agent, ...rest } = filter;
  if (Object.values(rest).some((given) => given !== undefined)) {
    await app.auditQueries.index.catchUp(agent);
    const total = (await countsOf(app.store, filter)).reduce((sum, { count }) => sum + count, 0);
    return { total, chunks: matches(app, filter) };
  }
  const spans = await wholeChains(app.store, agent);
  async function* chunks(): AsyncGenerator<string> {
    for await (const rows of readSpans(app.store, spans)) yield rows.map(lineOf).join('');
  }
  return { total: lengthOf(spans), chunks: chunks() };
}

async function* matches({ store, auditQueries }: Parts, filter: Filter): AsyncGenerator<string> {
  const facets = [facetFor(filter)];
  for (let above: string | undefined = ''; above !== undefined; await nextTurn()) {
    const range = rangeOf(filter, { above });
    const ids: string[] = await search(store, { facets, filter, range, order: 'asc', limit: RECORDS_A_TURN });
    yield (await auditQueries.rowsOf(ids)).map(lineOf).join('');
    above = ids[RECORDS_A_TURN - 1];
  }
}

const QUIET_POLLS = 100;

/**
 * The matching records that are written from now on, for as long as `pause` gives true. It goes by each chain's
 * places and not by time, so it misses nothing that another sidecar commits late.
 */
export async function follow(
  { store }: Parts,
  filter: Filter,
  pause: () => Promise<boolean>,
): Promise<AsyncIterable<string>> {
  const isMatch = matcherOf(filter);
  const seen = new Map((await wholeChains(store, filter.agent)).map(({ agent, to }) => [agent, to]));
  async function* chunks(): AsyncGenerator<string> {
    for (let polls = 0; await pause(); polls++) {
      const spans = (await wholeChains(store, filter.agent)).map((span) => ({
        ...span,
        from: seen.get(span.agent) ?? 0,
      }));
      for await (const rows of readSpans(store, spans)) {
        yield rows
          .filter((row) => isMatch(toRecord(row)))
          .map(lineOf)
          .join('');
      }
      for (const { agent, to } of spans) seen.set(agent, to);
      // A blank line keeps the connection from timing out.
      if (polls % QUIET_POLLS === 0) yield '\n';
    }
  }
  return chunks();
}
