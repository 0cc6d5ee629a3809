export interface Page<Item> {
  items: Item[];
  /** The cursor of the next page, if there is one. */
  next?: string | undefined;
}

/** One page, from rows that were read with a limit one higher. */
export function pageOf<Item>(rows: Item[], limit: number, cursorOf: (item: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? cursorOf(items.at(-1) as Item) : undefined };
}

/** Every page of a listing, in turn. */
export async function* pagesOf<Item>(fetchPage: (cursor?: string) => Promise<Page<Item>>): AsyncGenerator<Page<Item>> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield page;
    cursor = page.next;
  } while (cursor !== undefined);
}
