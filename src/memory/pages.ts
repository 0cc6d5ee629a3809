/** One page, from rows that were read with a limit one higher. */
export function pageOf<Item>(
  rows: Item[],
  limit: number,
  cursorOf: (item: Item) => string,
): { items: Item[]; next?: string | undefined } {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? cursorOf(items.at(-1) as Item) : undefined };
}
