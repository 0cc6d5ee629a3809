import type { Decision } from '../schema/decision.js';
import { memoryLimits } from '../schema/memory-record.js';
import { type Page, pagesOf } from '../util/pages.js';
import { toIso } from '../util/time.js';
import { withQuery } from './options.js';
import type { Sidecar } from './sidecar.js';

type Filter = Parameters<typeof withQuery>[1];

export interface RecordedFilter {
  /** How far back, in milliseconds. */
  since: number;
  agent?: string | undefined;
  session?: string | undefined;
  tool?: string | undefined;
}

async function fetchPage<Item>(sidecar: Sidecar, path: string, field: string, query: Filter): Promise<Page<Item>> {
  const page = await sidecar.get<Record<string, Item[]> & { next?: string }>(withQuery(path, query));
  return { items: page[field] ?? [], next: page.next };
}

/** Every recorded decision that fits, newest first. */
export function recordedDecisions(sidecar: Sidecar, filter: RecordedFilter): AsyncGenerator<Page<Decision>> {
  const query = { ...filter, since: toIso(Math.max(0, Date.now() - filter.since)), limit: 500 };
  return pagesOf((before) => fetchPage(sidecar, '/v1/decisions', 'decisions', { ...query, before }));
}

/** Up to `limit` items of a listing under `/v1/memory`. */
export async function fetchPages<Item>(
  sidecar: Sidecar,
  path: string,
  field: string,
  filter: Filter,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const items: Item[] = [];
  const query = (cursor?: string): Filter => ({
    ...filter,
    cursor,
    limit: Math.min(limit - items.length, memoryLimits.page),
  });
  for await (const page of pagesOf((cursor) => fetchPage<Item>(sidecar, `/v1/memory${path}`, field, query(cursor)))) {
    items.push(...page.items);
    if (items.length >= limit) return { items, hasMore: page.next !== undefined };
  }
  return { items, hasMore: false };
}
