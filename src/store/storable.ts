/** `text` as a column of either database can hold it: no NUL, and no half of a surrogate pair. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', ' ');
}
