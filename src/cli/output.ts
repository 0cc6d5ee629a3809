import { inert } from '../util/inert.js';

export { inert };

// A reader that stops early, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

function inertLines(text: string): string {
  return `${text.split('\n').map(inert).join('\n')}\n`;
}

/** Prints a result. Pass what outsiders wrote through `inert` first, or it could forge a line. */
export function print(text: string): void {
  process.stdout.write(inertLines(text));
}

/** Prints something for the person, and not for a pipe. */
export function note(text: string): void {
  process.stderr.write(inertLines(text));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Rows in aligned columns. */
export function tabulate(rows: string[][]): string {
  const cells = rows.map((row) => row.map(inert));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(Math.min(widths[column] ?? 0, 60)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Prints `items` as JSON, as a table, or as a word on there being none. */
export function printList<Item>(
  items: Item[],
  json: boolean | undefined,
  none: string,
  columns: Record<string, (item: Item) => string>,
): void {
  if (json) printJson(items);
  else if (items.length === 0) note(none);
  else
    print(tabulate([Object.keys(columns), ...items.map((item) => Object.values(columns).map((cell) => cell(item)))]));
}

/** An ISO time without its fraction. */
export function shortTime(iso: string | undefined): string {
  return iso?.replace(/\.\d+Z$/, 'Z') ?? '';
}
