import { memoryLimits } from '../../memory/record.js';
import { withQuery } from '../options.js';
import type { Sidecar } from '../sidecar.js';

/** Up to `limit` items of a listing under `/v1/memory`. */
export async function fetchPages<Item>(
  sidecar: Sidecar,
  path: string,
  field: string,
  filter: Parameters<typeof withQuery>[1],
  limit = Number.POSITIVE_INFINITY,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const query = { ...filter, cursor, limit: Math.min(limit - items.length, memoryLimits.page) };
    const page = await sidecar.get<Record<string, Item[]> & { next?: string }>(withQuery(`/v1/memory${path}`, query));
    items.push(...(page[field] ?? []));
    cursor = page.next;
  } while (cursor !== undefined && items.length < limit);
  return { items, hasMore: cursor !== undefined };
}
